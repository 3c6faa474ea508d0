cmake_minimum_required(VERSION 3.25)
project(regreen VERSION 0.1.0 LANGUAGES C CXX)

option(REGREEN_TESTS "Build the tests" OFF)
option(REGREEN_FUZZ "Build the fuzzer too, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

include(cmake/Assets.cmake)
include(cmake/Grammars.cmake)
include(cmake/Layers.cmake)

# A layer may include only itself and what it USES, directly or through another layer.
add_layer(base
  LIBRARIES fmt::fmt tl::expected nlohmann_json::nlohmann_json PkgConfig::re2 CURL::libcurl Threads::Threads)
embed_assets(base)
add_layer(journal USES base LIBRARIES SQLite::SQLite3)
add_layer(syntax USES base LIBRARIES tree_sitter)
add_layer(workspace USES journal)
add_layer(runners USES workspace LIBRARIES pugixml::pugixml)
add_layer(model USES journal)
add_layer(judge USES runners syntax)
add_layer(propose USES judge model)
add_layer(engine USES propose)
add_layer(recipes USES engine LIBRARIES tomlplusplus::tomlplusplus)
add_layer(report USES journal)
add_layer(github USES report workspace)
add_layer(eval USES recipes report)
add_layer(cli USES eval github LIBRARIES CLI11::CLI11)
# Parsing flags takes no time at run time, and optimising CLI11 doubles the time to compile it.
set_source_files_properties(src/cli/flags.cpp src/cli/invocation.cpp src/cli/reference.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS REGREEN_VERSION="${PROJECT_VERSION}")

add_executable(regreen src/cli/main.cpp)
target_link_libraries(regreen PRIVATE cli)
target_compile_options(regreen PRIVATE ${REGREEN_WARNINGS})

include(cmake/Packaging.cmake)

if(REGREEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
