#include "recipes/options.h"

#include "base/assets.h"
#include "propose/prompt.h"

namespace regreen {

std::string instructions_for(std::string_view folder, const RecipeOptions& options) {
  const auto own = [&](std::string_view name) {
    return std::string(asset(fmt::format("prompts/{}/{}", folder, name)));
  };
  const std::string text = options.prompt.value_or(own("instructions.md"));
  const bool has_no_place = options.example && !contains(text, "%{example}");
  return fill(text + (has_no_place ? "\n\n# An example of a good change\n%{example}" : ""),
              {{"example", fenced(options.example.value_or(own("example.diff")))}});
}

}  // namespace regreen
