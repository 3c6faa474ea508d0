set(REGREEN_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # libstdc++ 12 calls a deprecated function in its own stable_sort.
  list(APPEND REGREEN_WARNINGS -Wno-deprecated-declarations)
else()
  # GCC otherwise spends a tenth of its time collecting garbage.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=1000000>)
endif()

# A precompiled header is good only for the flags that it was made with.
add_compile_options(-pthread)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(precompiled PRIVATE fmt::fmt tl::expected nlohmann_json::nlohmann_json)
target_precompile_headers(precompiled PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)

if(REGREEN_POSIX)
  set(other_platform linux)
else()
  set(other_platform posix)
endif()

# Builds src/PATH as a library named after its last part, and fails the build where it includes a layer that it
# does not use.
function(add_layer path)
  cmake_path(GET path FILENAME name)
  cmake_parse_arguments(ARG "" "" "USES;LIBRARIES" ${ARGN})
  set(folder ${PROJECT_SOURCE_DIR}/src/${path})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  list(FILTER sources EXCLUDE REGEX "/src/frontends/cli/main\\.cpp$|/src/base/platform/${other_platform}[a-z_]*\\.cpp$")

  set(visible ${path})
  foreach(used IN LISTS ARG_USES)
    get_target_property(through ${used} VISIBLE_LAYERS)
    list(APPEND visible ${through})
  endforeach()
  list(REMOVE_DUPLICATES visible)

  set(check ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(
    OUTPUT ${name}.includes
    COMMAND ${CMAKE_COMMAND} "-DFILES=${sources}" "-DVISIBLE=${visible}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.includes
    DEPENDS ${sources} ${check}
    COMMENT "Checking what ${name} includes"
    VERBATIM)

  add_library(${name} STATIC ${sources} ${name}.includes)
  set_target_properties(${name} PROPERTIES VISIBLE_LAYERS "${visible}" LINKER_LANGUAGE CXX)
  # Each folder is one unit, since most of a small file's time goes into templates that its neighbours use too.
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
    string(MAKE_C_IDENTIFIER ${parent} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PUBLIC ${ARG_USES} ${ARG_LIBRARIES})
  target_compile_options(${name} PRIVATE ${REGREEN_WARNINGS})
  target_precompile_headers(${name} REUSE_FROM precompiled)
endfunction()
