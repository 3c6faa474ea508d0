#include "testing/cargo_layout.h"

#include <algorithm>

#include "base/text.h"
#include "testing/fields.h"

namespace regreen {
namespace {

std::string binary_id_of(const std::string& package, const Json& target) {
  const std::string name = text_at(target, "name");
  for (const auto& kind : list_at(target, "kind")) {
    if (kind == "test") return fmt::format("{}::{}", package, name);
    if (kind == "bin" || kind == "bench" || kind == "example" || kind == "custom-build")
      return fmt::format("{}::{}/{}", package, kind.get<std::string>(), name);
  }
  return package;  // a library has many kinds
}

}  // namespace

CargoLayout::CargoLayout(std::string_view metadata) {
  const Json workspace = parse_json(metadata);
  root_ = text_at(workspace, "workspace_root");
  for (const auto& package : list_at(workspace, "packages")) {
    for (const auto& target : list_at(package, "targets")) {
      targets_.push_back({.program = replace_all(text_at(target, "name"), "-", "_"),
                          .source = text_at(target, "src_path"),
                          .package = text_at(package, "name"),
                          .binary_id = binary_id_of(text_at(package, "name"), target)});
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

fs::path CargoLayout::crate_root(std::string_view binary_id) const {
  const auto target = std::ranges::find(targets_, binary_id, &Target::binary_id);
  return target == targets_.end() ? "" : target->source;
}

Strings CargoLayout::binary_ids(std::string_view package, std::string_view program) const {
  Strings ids;
  for (const auto& target : targets_) {
    if (target.package == package && target.program == program) ids.push_back(target.binary_id);
  }
  return ids;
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
