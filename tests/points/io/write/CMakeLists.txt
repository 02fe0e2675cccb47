target_sources(
  points_io_test
  PRIVATE grids.cpp
          means_test.cpp
          other_readers_test.cpp
          picture.cpp
          picture_test.cpp
          write_grid_test.cpp)
target_include_directories(points_io_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(points_io_test PRIVATE ZLIB::ZLIB)
