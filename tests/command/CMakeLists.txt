# These need no shell beside the command, so they run on whatever it is built for.
find_program(CISTERN_PYTHON3 python3 REQUIRED)

foreach(suite Alignment Channels Files Machine RealData)
  add_test(NAME Command.${suite} COMMAND ${CISTERN_PYTHON3} -B -m unittest -v command_test.${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  set_tests_properties(
    Command.${suite}
    PROPERTIES LABELS cli TIMEOUT 600 ENVIRONMENT "PROGRAM=$<TARGET_FILE:cistern_cli>;EMULATOR=${emulator}"
               SKIP_REGULAR_EXPRESSION "Ran 0 tests")
endforeach()
