add_subdirectory(builder)
add_subdirectory(cpu)
add_subdirectory(io)
add_subdirectory(primitives)
