#pragma once

#include "recipes/vitest/project_edits.h"

namespace regreen::vitest {

// Collects edits to files, by their paths from the current folder.
struct Editor {
  const Survey& survey;
  const Project& project;
  const FileOverlay& base;
  ProjectEdits edits;

  Result<Content> read(std::string_view name) const {
    return read_shown(project, name, with_change(base, edits.change));
  }

  Result<> put(std::string_view name, const Content& text) {
    const std::string path = project.from_root(std::string(name));
    const Content old = TRY(project.read(path, base));
    if (old != text) edits.change[path] = {old, text};
    return {};
  }

  Result<> add_file(std::string_view name, std::string_view text) {
    return TRY(read(name)) ? Result<>() : put(name, std::string(text));
  }
};

}  // namespace regreen::vitest
