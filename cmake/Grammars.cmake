# tree-sitter and its grammars, compiled from their makers' npm packages: Debian's runtime is too old for them.
set(packages ${PROJECT_SOURCE_DIR}/grammars/node_modules)
set(runtime ${packages}/tree-sitter/vendor/tree-sitter/lib)
if(NOT EXISTS ${runtime})
  message(FATAL_ERROR "The grammars are not installed. Run scripts/setup, or npm ci in grammars/.")
endif()

add_library(tree_sitter STATIC ${runtime}/src/lib.c)
target_include_directories(tree_sitter SYSTEM PUBLIC ${runtime}/include PRIVATE ${runtime}/src)
target_compile_definitions(tree_sitter PRIVATE _POSIX_C_SOURCE=200112L _DEFAULT_SOURCE)

foreach(grammar cpp go java javascript python ruby rust typescript/typescript typescript/tsx)
  cmake_path(GET grammar FILENAME name)
  set(folder ${packages}/tree-sitter-${grammar}/src)
  file(GLOB sources ${folder}/*.c)
  add_library(grammar_${name} STATIC ${sources})
  target_include_directories(grammar_${name} PRIVATE ${folder})
  target_link_libraries(tree_sitter INTERFACE grammar_${name})
endforeach()
