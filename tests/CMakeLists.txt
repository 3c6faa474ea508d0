find_package(GTest REQUIRED)
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(NOT httplib_FOUND)
  # Homebrew has only CMake's files for it.
  find_package(httplib REQUIRED)
  add_library(PkgConfig::httplib INTERFACE IMPORTED)
  target_link_libraries(PkgConfig::httplib INTERFACE httplib::httplib)
endif()
include(GoogleTest)

# Unoptimised, the tests compile in a third of the time, and they spend theirs waiting for other programs.
add_compile_options(-O0 ${REGREEN_WARNINGS})

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC REGREEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC base GTest::gmock GTest::gtest_main)
target_precompile_headers(test_support PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h <gmock/gmock.h>)

# These need no other program than git and a shell, and have the label `unit`.
set(unit_folders app base engine judge model mutation propose rules syntax workspace)

# One program for each folder of tests.
function(add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(program|rule_case)\\.cpp$")
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  target_precompile_headers(${folder}_tests REUSE_FROM test_support)
  set(label integration)
  if(folder IN_LIST unit_folders)
    set(label unit)
  endif()
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES LABELS ${label})
endfunction()

add_tests(base PkgConfig::httplib)
add_tests(model model PkgConfig::httplib)
add_tests(testing testing)
add_tests(workspace workspace)
add_tests(syntax syntax)
add_tests(mutation mutation)
add_tests(variation variation)
target_sources(variation_tests PRIVATE testing/runner_project.cpp)
add_tests(judge judge)
add_tests(propose propose)
add_tests(engine engine)
add_tests(app app)

# For bench/mutants.py. It is built with the tests, so that it cannot go stale.
add_executable(mutate ../bench/mutate.cpp)
target_link_libraries(mutate PRIVATE mutation)

add_library(test_rule_cases STATIC rules/rule_case.cpp)
target_link_libraries(test_rule_cases PUBLIC test_support recipes)
target_precompile_headers(test_rule_cases REUSE_FROM test_support)
add_tests(rules test_rule_cases)

# These run the program itself.
add_library(test_program STATIC cli/program.cpp)
target_link_libraries(test_program PUBLIC test_support model)
target_compile_definitions(test_program PRIVATE REGREEN_PROGRAM="$<TARGET_FILE:regreen>")
target_precompile_headers(test_program REUSE_FROM test_support)
add_dependencies(test_program regreen)
add_tests(cli test_program PkgConfig::httplib)
add_tests(enzyme test_program test_rule_cases)
add_tests(speedup test_program test_rule_cases)
add_tests(codemod test_program)
add_tests(pytest test_program recipes)
add_tests(vitest test_program recipes)
add_tests(fleet test_program PkgConfig::httplib)
add_tests(eval test_program eval PkgConfig::httplib)
add_tests(github test_program github)
add_tests(hook test_program)
add_tests(golden test_program)
# CTest lists a program's tests again only after it is linked, so adding or removing a case file must link it.
file(GLOB check_folders CONFIGURE_DEPENDS checks/*)
set_property(TARGET golden_tests PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/golden ${check_folders})

# These use seccomp, mount namespaces and LD_PRELOAD.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()
add_tests(safety test_program propose)

add_library(injector MODULE inject/inject.cpp)
target_compile_options(injector PRIVATE -fno-sanitize=all)
target_link_options(injector PRIVATE -fno-sanitize=all)

add_tests(robust test_program propose github PkgConfig::httplib)
target_sources(robust_tests PRIVATE fuzz/parsers.cpp)
target_compile_definitions(robust_tests PRIVATE
  REGREEN_INJECTOR="$<TARGET_FILE:injector>" REGREEN_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(robust_tests injector)

# Without Clang it is only compiled, so that the linter sees it.
add_library(fuzzer_entry OBJECT fuzz/fuzzer.cpp)
target_include_directories(fuzzer_entry PUBLIC .)
target_link_libraries(fuzzer_entry PUBLIC propose github)
if(REGREEN_FUZZ)
  add_executable(fuzzer fuzz/parsers.cpp)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry -fsanitize=fuzzer)
endif()
