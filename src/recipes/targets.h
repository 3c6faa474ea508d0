#pragma once

#include <functional>

#include "recipes/options.h"
#include "workspace/project.h"

namespace regreen {

// Which files a recipe concerns.
struct TargetRules {
  // In a folder, a file is a target if both of these hold.
  std::function<bool(const std::string& path)> fits_by_name;
  std::function<bool(const std::string& path, const std::string& text)> fits_by_text = [](auto&, auto&) {
    return true;
  };

  // A file that the user names is a target unless this fails.
  std::function<Result<>(const std::string& name, const std::string& text)> check = [](auto&, auto&) {
    return Result<>();
  };
};

// The files that the user's paths stand for, without duplicates. Paths that could not be searched are reported.
Result<Strings> targets_in(const Project& project, const RecipeOptions& options, const FileOverlay& overlay,
                           const TargetRules& rules);

}  // namespace regreen
