add_subdirectory(behaviour)
add_subdirectory(local)
