# Included, this defines embed_assets(). Run as a script, it writes the source that base/assets.h declares.

function(embed_assets target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/* ${PROJECT_SOURCE_DIR}/src/recipes/*)
  list(FILTER files EXCLUDE REGEX "/(__pycache__|node_modules)/|\\.(cpp|h)$")
  add_custom_command(
    OUTPUT assets.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding assets"
    VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file IN LISTS FILES)
    file(RELATIVE_PATH name ${ROOT} ${file})
    string(REGEX REPLACE "^(assets|src/recipes)/(.*)" "\\2" name ${name})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "      {\"${name}\", \"${bytes}\"},\n")
  endforeach()
  file(WRITE assets.cpp "#include \"base/assets.h\"

const regreen::Assets& regreen::assets() {
  static const Assets all = {
${entries}  };
  return all;
}
")
endif()
