set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS advection.okl)
file(READ advection.okl kernel_text)
configure_file(kernels.cpp.in kernels.cpp @ONLY)

add_executable(dg_advection halo.cpp lobatto.cpp main.cpp problem.cpp solver.cpp
                            ${CMAKE_CURRENT_BINARY_DIR}/kernels.cpp)
set_target_properties(dg_advection PROPERTIES UNITY_BUILD ON)
target_include_directories(dg_advection PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(dg_advection PRIVATE cistern::cistern)
