cistern_add_test(cpu_engine MODULE points SOURCES engine_test.cpp plain_grid.cpp
                 LIBRARIES OpenMP::OpenMP_CXX)
target_include_directories(cpu_engine_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
# The shared header was compiled without OpenMP.
set_target_properties(cpu_engine_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
