target_sources(cistern PRIVATE point_source.cpp voxel_grid.cpp voxel_grid_builder.cpp
                               voxel_grid_options.cpp)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(io)
add_subdirectory(primitives)
