# What `cmake --install` and CPack deliver.
include(GNUInstallDirs)

install(TARGETS regreen)

function(install_generated kind name destination)
  set(file ${PROJECT_BINARY_DIR}/share/${name})
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/share\")
    execute_process(COMMAND \"$<TARGET_FILE:regreen>\" generate ${kind} OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${destination})
endfunction()

install_generated(man regreen.1 man/man1)
install_generated(bash regreen bash-completion/completions)
install_generated(zsh _regreen zsh/vendor-completions)
install_generated(fish regreen.fish fish/vendor_completions.d)

install(FILES README.md CHANGELOG.md ARCHITECTURE.md CONTRIBUTING.md LICENSE NOTICE.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The licences of what is compiled in, as their own packages have them.
set(licences ${CMAKE_INSTALL_DOCDIR}/licences)
file(GLOB grammar_licences ${PROJECT_SOURCE_DIR}/grammars/node_modules/tree-sitter*/LICENSE)
foreach(licence IN LISTS grammar_licences)
  cmake_path(GET licence PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  install(FILES ${licence} DESTINATION ${licences} RENAME ${name})
endforeach()
install(FILES ${runtime}/src/unicode/LICENSE DESTINATION ${licences} RENAME icu)
foreach(package libcli11-dev libexpected-dev libfmt-dev libtomlplusplus-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${licences} RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The regreen project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "unattended code changes, kept only on evidence")
set(CPACK_PACKAGE_DESCRIPTION "Makes failing tests pass, migrates Enzyme tests, speeds up RSpec suites,
writes codemods and runs your own migrations. A judge in plain code decides.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, ca-certificates")
include(CPack)
