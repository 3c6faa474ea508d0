#include "testing/cargo_layout.h"

#include "base/text.h"
#include "testing/fields.h"

namespace regreen {

CargoLayout::CargoLayout(std::string_view metadata) {
  const Json workspace = parse_json(metadata);
  root_ = text_at(workspace, "workspace_root");
  for (const auto& package : list_at(workspace, "packages")) {
    for (const auto& target : list_at(package, "targets")) {
      targets_.push_back({replace_all(text_at(target, "name"), "-", "_"), text_at(target, "src_path")});
    }
  }
}

fs::path CargoLayout::crate_root(std::string_view source, std::string_view program) const {
  std::vector<fs::path> matches;
  for (const auto& target : targets_) {
    if (target.program == program && target.source.ends_with(source)) matches.emplace_back(target.source);
  }
  return matches.size() == 1 ? matches.front() : fs::path();
}

std::vector<fs::path> CargoLayout::files_for(const fs::path& crate_root, std::string_view test) {
  if (crate_root.empty()) return {};
  std::vector<fs::path> files;
  const fs::path path = replace_all(test, "::", "/");
  for (fs::path module = path.relative_path().parent_path(); !module.empty(); module = module.parent_path()) {
    files.push_back(crate_root.parent_path() / (module.string() + ".rs"));
    files.push_back(crate_root.parent_path() / module / "mod.rs");
  }
  files.push_back(crate_root);
  return files;
}

}  // namespace regreen
