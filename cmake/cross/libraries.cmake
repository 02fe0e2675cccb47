# Gives a cross build the libraries that are the same on every system, from the packages of the
# Debian that builds. Their headers are linked into a folder, apart from that system's C library.

set(headers ${CMAKE_BINARY_DIR}/portable_headers)
file(MAKE_DIRECTORY ${headers})
foreach(name CLI eigen3/Eigen fmt nlohmann vk_video vulkan xxhash.h)
  cmake_path(GET name FILENAME link)
  file(CREATE_LINK /usr/include/${name} ${headers}/${link} SYMBOLIC)
endforeach()
set(CISTERN_VULKAN_INCLUDE_DIR ${headers} CACHE PATH "")
set(CISTERN_XXHASH ${headers} CACHE PATH "")

foreach(target CLI11::CLI11 Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${headers})
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)

if(CISTERN_BUILD_TESTS)
  set(sources /usr/src/googletest)
  add_library(googletest STATIC ${sources}/googletest/src/gtest-all.cc
                                ${sources}/googlemock/src/gmock-all.cc)
  target_include_directories(googletest SYSTEM PUBLIC ${sources}/googletest/include
                                                      ${sources}/googlemock/include)
  target_include_directories(googletest PRIVATE ${sources}/googletest ${sources}/googlemock)
  target_compile_features(googletest PRIVATE cxx_std_20)
  target_compile_options(googletest PRIVATE -O0)
  add_library(GTest::gtest ALIAS googletest)
  add_library(GTest::gmock ALIAS googletest)
endif()

# Debian has no RapidCheck for Windows.
if(WIN32)
  add_library(rapidcheck INTERFACE)
  target_include_directories(rapidcheck INTERFACE ${PROJECT_SOURCE_DIR}/tests/support/windows)
endif()
