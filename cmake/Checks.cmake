# Lists the files of src/judge/checks for judge/shared_checks.cpp, so that a new check needs no other edit.
file(GLOB check_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/judge/checks/*.cpp)
list(TRANSFORM check_files REPLACE ".*/(.*)\\.cpp$" "X(\\1_check)")
list(JOIN check_files " " check_list)
file(CONFIGURE OUTPUT generated/check_list.inc CONTENT "#define REGREEN_FOR_EACH_CHECK(X) ${check_list}\n")
target_include_directories(judge PRIVATE ${PROJECT_BINARY_DIR}/generated)
