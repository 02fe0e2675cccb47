add_library(cistern_test_files STATIC encodings.cpp files.cpp las_files.cpp samples.cpp)
target_link_libraries(cistern_test_files PUBLIC cistern_test_support
                      PRIVATE fmt::fmt)
target_compile_options(cistern_test_files PRIVATE -O1)
target_include_directories(cistern_test_files PRIVATE ${PROJECT_SOURCE_DIR}/src)

cistern_add_test(
  points_io
  MODULE points
  SOURCES delimited_test.cpp
          every_format_test.cpp
          folder_test.cpp
          fuzz_test.cpp
          las_test.cpp
          laz_test.cpp
          pcd_test.cpp
          ply_test.cpp
          point_reader_test.cpp
          raw_scan_test.cpp
          read_points_test.cpp
          real_data_test.cpp
          saved_text_test.cpp
          write_csv_test.cpp
  LIBRARIES cistern_test_files)
