# Fails if one of FILES includes a project header from outside the VISIBLE layers.
cmake_minimum_required(VERSION 3.25)

foreach(file IN LISTS FILES)
  file(STRINGS ${file} includes REGEX "^#include \"")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^#include \"((frontends/)?[^/\"]*).*" "\\1" layer "${line}")
    if(NOT layer IN_LIST VISIBLE)
      message(FATAL_ERROR "${file}: ${line} reaches outside the layers that it may use (${VISIBLE})")
    endif()
  endforeach()
endforeach()
