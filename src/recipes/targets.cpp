#include "recipes/targets.h"

#include <set>

#include "judge/scope.h"
#include "propose/saved_text.h"

namespace regreen {

Content searchable_text(const Project& project, const std::string& path, const View& view) {
  Content bytes = project.holds_directly(path) ? project.read(path, view).value_or(Content()) : Content();
  constexpr std::string_view kNul{"\0", 1};
  if (!bytes || !contains(*bytes, kNul)) return bytes;
  const bool is_utf16 = bytes->starts_with("\xFF\xFE") || bytes->starts_with("\xFE\xFF");
  return is_utf16 ? Content(replace_all(bytes->substr(2), kNul, "")) : Content();
}

Result<Strings> targets_in(const Project& project, const Strings& given, const View& view,
                           const std::function<bool(const std::string& path)>& is_wanted,
                           const std::function<Result<>(const std::string& name, const std::string& text)>& check) {
  Strings paths;
  std::set<std::string> seen;
  const auto add = [&](const std::string& path) {
    if (seen.insert(path).second) paths.push_back(path);
  };
  for (const auto& name : given) {
    const std::string path = TRY(project.resolve(name));
    if (is_folder(project.root / path)) {
      for (const auto& inside : TRY(project.list(path, view))) {
        if (Scope().hides(inside) || !is_wanted(inside)) continue;
        TRY(check_editable(project.shown(inside), TRY(project.read(inside, view)).value_or("")));
        add(inside);
      }
      continue;
    }
    const auto text = project.read(path, view);
    if (!text || !*text) return fail(Fault::usage, "{}", text ? name + ": no such file" : text.error().message);
    TRY(check_editable(name, **text));
    TRY(check(name, **text));
    add(path);
  }
  return paths;
}

}  // namespace regreen
