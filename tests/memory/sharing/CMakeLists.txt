cistern_add_test(
  sharing MODULE memory
  SOURCES handle_socket_test.cpp import_test.cpp listener_test.cpp processes_test.cpp
          waiting_test.cpp ${cistern_system}/sockets.cpp)
target_include_directories(sharing_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
