#pragma once

#include "recipes/codemod/sample.h"
#include "workspace/project.h"

namespace regreen::codemod {

constexpr std::string_view kFixtures = "__testfixtures__";

// The contents of a codemod's folder. Paths are from the project's root.
struct Folder {
  std::string path;
  std::string description;
  Sample example;
  std::string output_path;
  std::string codemod_path;  // codemod.ts, unless the folder has a codemod in JavaScript
  Content codemod;           // the bytes on disk
  Content variations;        // the text of input-variations.md
  Samples fixtures;
  Strings tests;

  std::string inside(std::string_view name) const { return (fs::path(path) / name).lexically_normal(); }
};

// Fails if a required file or package is missing, naming the file or the install command.
Result<Folder> read_folder(const Project& project, const std::string& given);

// Whether a person or a model wrote the sample for this codemod.
inline bool is_authored(const Sample& sample) {
  return sample.origin == Origin::example || sample.origin == Origin::fixture || sample.origin == Origin::variation;
}

bool is_codemod_folder(const fs::path& folder);

bool is_script(std::string_view path);

// Whether Node would find `package` from `folder`.
bool is_installed(std::string_view package, fs::path folder);

}  // namespace regreen::codemod
