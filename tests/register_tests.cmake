include(GoogleTest)

# Tells CTest of a program's tests, but for those that the GoogleTest filter CISTERN_OMIT_TESTS
# names. Each has a process of its own, unless the build is sanitized or emulated: then starting a
# process takes longer than most tests of the programs below, which therefore share one.
function(cistern_register_tests program label)
  set(alone *)
  if(cistern_extra_build AND (label MATCHES "^(core|graph|memory|points)$" OR
                              program STREQUAL "channel_test"))
    set(alone Processes*) # They fork or wait for others, and some take long.
    add_test(NAME ${program} COMMAND ${program} --gtest_filter=-${alone}:${CISTERN_OMIT_TESTS}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    # The cost starts it early, so that it is not the last one running.
    set_tests_properties(${program} PROPERTIES LABELS ${label} TIMEOUT 900 COST 100)
  endif()
  set(common DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES WORKING_DIRECTORY
             ${PROJECT_SOURCE_DIR} PROPERTIES LABELS ${label} TIMEOUT 600)
  set(omitted ${CISTERN_OMIT_TESTS})
  if(label STREQUAL "bandwidth")
    # Beside a busy neighbour, sound links are nearly as slow as the one that these hold back.
    gtest_discover_tests(${program} TEST_FILTER *Throttled* ${common} RUN_SERIAL ON)
    string(APPEND omitted :*Throttled*)
  endif()
  gtest_discover_tests(${program} TEST_FILTER ${alone}-${omitted} ${common})
endfunction()
