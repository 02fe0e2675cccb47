# Installs the build, and makes an outside project of the README's CMake and C++ code. Each public
# header is compiled alone too, with nothing but the installed ones in reach.

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(extract language file)
  file(READ ${SOURCE}/README.md readme)
  if(NOT readme MATCHES "```${language}\n([^`]*)```")
    message(FATAL_ERROR "The README has no ${language} block")
  endif()
  file(WRITE ${WORK}/${file} "${CMAKE_MATCH_1}")
endfunction()

file(REMOVE_RECURSE ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/prefix)
extract(cmake CMakeLists.txt)
extract(cpp main.cpp)
file(APPEND ${WORK}/CMakeLists.txt [[
file(GLOB_RECURSE headers prefix/*.hpp)
list(FILTER headers EXCLUDE REGEX interop/mpi.hpp) # It needs mpi.h.
set_source_files_properties(${headers} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -w)
add_library(headers OBJECT ${headers})
target_link_libraries(headers PRIVATE cistern::cistern)
]])

run(${CMAKE_COMMAND} -S ${WORK} -B ${WORK}/build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_PREFIX_PATH=${WORK}/prefix)
run(${CMAKE_COMMAND} --build ${WORK}/build)
execute_process(COMMAND ${WORK}/build/app WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE printed
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT printed MATCHES "^[1-9][0-9]+ voxels on c")
  message(FATAL_ERROR "The README's program printed: ${printed}")
endif()
