#!/bin/sh
# Usage: collect_junit.sh MARKER FOLDER
# Copies into FOLDER the JUnit reports below the current folder that were written after MARKER.

find . \( -name .git -o -name node_modules -o -name .venv -o -name vendor -o -name CMakeFiles \) -prune \
  -o -type f -name '*.xml' -newer "$1" -cnewer "$1" -print |
  while IFS= read -r file; do
    if head -c 4096 "$file" | grep -q '<testsuite'; then
      mkdir -p "$2/${file%/*}" && cp "$file" "$2/$file"
    fi
  done
