target_sources(
  cistern
  PRIVATE canvas.cpp
          font.cpp
          height_map.cpp
          height_ramp.cpp
          map_view.cpp
          normal.cpp
          png.cpp
          voxel_feed.cpp
          write_csv.cpp
          write_file.cpp
          write_grid.cpp
          write_means.cpp
          write_picture.cpp)
