# The libraries, from the system. With REGREEN_LIBRARY_SOURCES, which scripts/package fills, they are compiled in.
set(REGREEN_LIBRARY_SOURCES "" CACHE PATH "A folder with the libraries' sources, to build for another system")
find_package(Threads REQUIRED)
add_library(curl_headers INTERFACE)

if(NOT REGREEN_LIBRARY_SOURCES)
  find_package(PkgConfig REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(CURL REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(pugixml REQUIRED)
  find_package(SQLite3 REQUIRED)
  find_package(tl-expected REQUIRED)
  find_package(tomlplusplus REQUIRED)
  pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
  add_library(re2 INTERFACE)
  target_link_libraries(re2 INTERFACE PkgConfig::re2)
  # base/libcurl.h loads the library itself.
  target_include_directories(curl_headers SYSTEM INTERFACE ${CURL_INCLUDE_DIRS})
  return()
endif()

set(from ${REGREEN_LIBRARY_SOURCES})
include_directories(SYSTEM ${from}/include)
foreach(header_only CLI11::CLI11 nlohmann_json::nlohmann_json tl::expected tomlplusplus::tomlplusplus)
  add_library(${header_only} INTERFACE IMPORTED)
endforeach()

function(add_compiled_in name folder)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} SYSTEM PUBLIC ${folder})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endfunction()

add_compiled_in(fmt ${from}/fmtlib/include ${from}/fmtlib/src/format.cc)
# This release's checks of format strings are not valid constant expressions to a current Clang.
target_compile_definitions(fmt PUBLIC FMT_CONSTEVAL=)
add_library(fmt::fmt ALIAS fmt)

add_compiled_in(pugixml ${from}/pugixml/src ${from}/pugixml/src/pugixml.cpp)
add_library(pugixml::pugixml ALIAS pugixml)

file(GLOB re2_sources ${from}/re2/re2/*.cc)
add_compiled_in(re2 ${from}/re2 ${re2_sources} ${from}/re2/util/rune.cc ${from}/re2/util/strutil.cc)

add_compiled_in(sqlite ${from}/sqlite3/amalgamation ${from}/sqlite3/amalgamation/sqlite3.c)
target_compile_definitions(sqlite PRIVATE SQLITE_OMIT_LOAD_EXTENSION)
add_library(SQLite::SQLite3 ALIAS sqlite)
