target_sources(
  cistern
  PRIVATE accumulator.cpp
          cgrid_reader.cpp
          cgrid_writer.cpp
          cluster_map.cpp
          exchange.cpp
          file_feed.cpp
          map_output.cpp
          run.cpp
          voxel_map.cpp
          voxel_map_builder.cpp)
