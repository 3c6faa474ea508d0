#include "recipes/options.h"

#include "base/assets.h"
#include "propose/prompt.h"

namespace regreen {

std::string instructions_for(std::string_view folder, const RecipeOptions& options, std::map<std::string, std::string> values) {
  const auto own = [&](std::string_view name) {
    return std::string(asset(fmt::format("prompts/{}/{}", folder, name)));
  };
  const std::string text = options.prompt.value_or(own("instructions.md"));
  const bool has_no_place = options.example && !contains(text, "%{example}") && !contains(text, "%{example_git_diff}");
  values["example_git_diff"] = options.example.value_or(own("example.diff"));
  values["example"] = fenced(values["example_git_diff"]);
  return fill(text + (has_no_place ? "\n\n# An example of a good change\n%{example}" : ""), values);
}

}  // namespace regreen
