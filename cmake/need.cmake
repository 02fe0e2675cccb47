# Looks for what Cistern needs, and gathers the Debian and Ubuntu packages of all that is missing in
# the list cistern_missing. The installed package uses it too.

set(cistern_missing "")

# cistern_need(<target> <Debian package> <find_package's arguments>...)
macro(cistern_need target package)
  if(NOT TARGET ${target})
    find_package(${ARGN} QUIET)
  endif()
  if(NOT TARGET ${target})
    list(APPEND cistern_missing ${package})
  endif()
endmacro()

# Sets the cache variable to the folder that holds the header.
macro(cistern_need_header variable package header)
  find_path(${variable} ${header})
  if(NOT ${variable})
    list(APPEND cistern_missing ${package})
  endif()
endmacro()

# What the library links, and so the user of a static one too.
macro(cistern_need_libraries)
  cistern_need(fmt::fmt libfmt-dev fmt)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    cistern_need(OpenMP::OpenMP_CXX libomp-dev OpenMP COMPONENTS CXX)
  else()
    cistern_need(OpenMP::OpenMP_CXX g++ OpenMP COMPONENTS CXX)
  endif()
  cistern_need(Threads::Threads libc6-dev Threads)
  cistern_need(ZLIB::ZLIB zlib1g-dev ZLIB)
endmacro()

function(cistern_describe_missing variable)
  list(SORT cistern_missing)
  list(JOIN cistern_missing " " packages)
  # CMake wraps no line that is indented.
  string(CONCAT text "Cistern needs libraries that were not found. On Debian or Ubuntu, run:\n"
                "  sudo apt-get install ${packages}\n"
                "Or name the folders that hold them in CMAKE_PREFIX_PATH.")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()
