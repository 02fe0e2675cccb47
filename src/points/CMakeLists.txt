target_sources(cistern PRIVATE lookup.cpp point_source.cpp point_view.cpp voxel_columns.cpp
                               voxel_grid.cpp voxel_grid_builder.cpp voxel_grid_options.cpp)
add_subdirectory(align)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(io)
add_subdirectory(map)
add_subdirectory(primitives)
