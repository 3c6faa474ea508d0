#pragma once

#include "cli/program.h"

namespace regreen {

// A project with the recipe `r`, which is done with a file under src/ once "old_name" is gone from it.
inline FileTexts with_recipe(const std::string& keys, FileTexts files) {
  files["r/recipe.toml"] = "files = ['src/**']\nmatch = 'old_name'\n" + keys + "\n";
  return files;
}

constexpr const char* kAskModel = "prompt = 'Call new_name.'";
constexpr const char* kRewrite = "rewrite = 'sed -i s/old_name/new_name/ {file}'";

inline Ran migrate(const Sandbox& sandbox, const std::vector<Json>& replies = {}, const Strings& flags = {}) {
  Strings arguments = {"migrate", "r", "src", "--json"};
  append(arguments, replies.empty() ? Strings{"--model", "none"} : replaying(sandbox, replies));
  append(arguments, flags);
  return regreen(sandbox, arguments);
}

}  // namespace regreen
