target_sources(
  points_io_test
  PRIVATE grids.cpp
          means_test.cpp
          picture.cpp
          picture_test.cpp
          write_grid_test.cpp)
if(NOT WIN32)
  target_sources(points_io_test PRIVATE other_readers_test.cpp)
endif()
target_include_directories(points_io_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(points_io_test PRIVATE ZLIB::ZLIB)
