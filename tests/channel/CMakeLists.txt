add_subdirectory(behaviour)
add_subdirectory(faults)
add_subdirectory(local)
add_subdirectory(remote)
