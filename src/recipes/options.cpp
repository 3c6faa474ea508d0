#include "recipes/options.h"

#include "base/assets.h"
#include "base/shell.h"
#include "propose/saved_text.h"

namespace regreen {

fs::path display_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored);
  return path.is_absolute() && is_within(path, here) ? path.lexically_relative(here) : path;
}

Result<std::string> read_text(const fs::path& path) {
  const fs::path file = display_path(path);
  const auto bytes = read_file(file);
  if (!bytes) return fail(ErrorKind::usage, "{}", bytes.error().message);
  TRY(check_editable(file.string(), *bytes));
  if (trim(decoded(*bytes)).empty()) return fail(ErrorKind::usage, "{} is empty", file.string());
  return decoded(*bytes);
}

std::string instructions_for(std::string_view folder, const RecipeOptions& options,
                             std::map<std::string, std::string> values) {
  const auto own = [&](std::string_view name) {
    const auto found = assets().find(fmt::format("{}/prompt/{}", folder, name));
    return std::string(found != assets().end() ? found->second : "");
  };
  const std::string text = options.prompt.value_or(own("instructions.md"));
  const bool has_no_place = options.example && !contains(text, "%{example}") && !contains(text, "%{example_git_diff}");
  values["example_git_diff"] = options.example.value_or(own("example.diff"));
  values["example"] = fenced(values["example_git_diff"]);
  return fill(text + (has_no_place ? "\n\n# An example of a good change\n%{example}" : ""), values);
}

Criteria criteria_of(const RecipeOptions& options) {
  return {.user_checks = options.checks, .timeout = options.timeout};
}

Criteria criteria_for_each_file(Strings commands, const RecipeOptions& options) {
  if (!trim(options.test).empty()) commands.push_back(command_with(options.test, "{file}"));
  append(commands, options.checks);
  Criteria criteria{.timeout = options.timeout};
  for (const auto& command : commands) criteria.tests.push_back({command, command});
  return criteria;
}

}  // namespace regreen
