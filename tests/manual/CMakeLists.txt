# The checks compile when they run, so that a wrong snippet fails a test and not the build.
find_program(CISTERN_PYTHON3 python3 REQUIRED)

# One file for the manual's programs to link, whatever the library itself needs.
set(library cistern)
if(NOT BUILD_SHARED_LIBS)
  set(library manual_cistern)
  add_library(manual_cistern SHARED $<TARGET_OBJECTS:cistern>)
  set_target_properties(manual_cistern PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(manual_cistern PRIVATE cistern::cistern)
endif()
add_custom_target(manual_tests)
add_dependencies(manual_tests ${library} cistern_cli dg_advection)
if(TARGET three_apis)
  add_dependencies(manual_tests three_apis)
endif()

set(environment
    MANUAL_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    MANUAL_LIBRARY=$<TARGET_FILE:${library}>
    MANUAL_CXX=${CMAKE_CXX_COMPILER}
    MANUAL_NVCC=$<$<BOOL:${CISTERN_HAS_CUDA}>:${CMAKE_CUDA_COMPILER}>
    MANUAL_VULKAN_HEADERS=$<$<BOOL:${CISTERN_HAS_VULKAN}>:${CISTERN_VULKAN_INCLUDE_DIR}>)

function(add_manual_test name script)
  add_test(NAME Manual.${name} COMMAND ${CISTERN_PYTHON3} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                                       ${ARGN})
  set_tests_properties(Manual.${name} PROPERTIES LABELS manual TIMEOUT 600 SKIP_RETURN_CODE 77
                                                 ENVIRONMENT "${environment}")
endfunction()

add_manual_test(EveryBlockHasACheck check.py coverage)
add_manual_test(ProgramsPrintWhatThePagesSay check.py program)
add_manual_test(FragmentsCompile check.py fragment)
add_manual_test(CudaFragmentsCompile check.py cuda-fragment)
add_manual_test(VulkanFragmentsCompile check.py vulkan-fragment)
add_manual_test(OklIsTranslated check.py okl)
add_manual_test(CommandsRunOrMatchTheHelp check.py commands)
add_manual_test(TranscriptsAreWhatIsPrinted check.py transcript)
add_manual_test(SettingsFilesAreRead check.py settings)
add_manual_test(FoldersExist check.py folders)
add_manual_test(WrongSnippetsFail check_test.py)
