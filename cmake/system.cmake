# Sets cistern_system to the name of the folders that hold this system's sources.

string(TOLOWER ${CMAKE_SYSTEM_NAME} cistern_system)
if(NOT cistern_system MATCHES "^(linux|windows)$" OR MSVC)
  message(FATAL_ERROR "Cistern builds for Linux with GCC or Clang, and for Windows with MinGW-w64.")
endif()

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 NOGDI NOMINMAX WIN32_LEAN_AND_MEAN)
  # GCC cannot align the stack to more than 16 bytes there, yet spills wider vectors as if it had.
  add_compile_options(-Wa,-muse-unaligned-vector-move,-mbig-obj)
  add_link_options(LINKER:--stack,8388608) # As on Linux.
endif()
