cistern_add_test(
  builder
  MODULE points
  SOURCES capacity_test.cpp
          columns_test.cpp
          convention_test.cpp
          cost_test.cpp
          extremes_test.cpp
          layout_test.cpp
          point_cloud2_test.cpp
          range_test.cpp
          replay_test.cpp
          rules_test.cpp
          sameness_test.cpp
          streams_test.cpp)
