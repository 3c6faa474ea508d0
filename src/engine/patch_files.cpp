#include "engine/patch_files.h"

#include "base/regex.h"
#include "journal/journal.h"

namespace regreen {
namespace {

// Targets that differ only in special characters, or only late in a long name, still get distinct patch files.
std::string patch_name(const std::string& target) {
  constexpr std::size_t kLongestName = 100;
  std::string name = replace_all(target, "/", "_");
  const bool is_faithful =
      Regex(R"([^\w.-]+)").replace_all(name, "_") == 0 && name.size() <= kLongestName && !contains(target, "/");
  return is_faithful ? name + ".patch"
                     : fmt::format("{}-{:06x}.patch", name.substr(0, kLongestName), stable_hash(target) & 0xffffffU);
}

// Splits a diff at the header of each file.
Strings file_diffs_in(const std::string& diff) {
  const std::vector<std::string_view> lines = lines_of(diff);
  Strings parts;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool is_header = i + 2 < lines.size() && lines[i].starts_with("--- ") && lines[i + 1].starts_with("+++ ") &&
                           lines[i + 2].starts_with("@@ ");
    if (parts.empty() || is_header || lines[i].starts_with("diff --git ")) parts.emplace_back();
    parts.back() += lines[i];
  }
  return parts;
}

}  // namespace

std::string PatchFiles::without_landed(const std::string& diff) const {
  Strings parts = file_diffs_in(diff);
  std::erase_if(parts, [&](const std::string& part) { return landed_.contains(stable_hash(part)); });
  return parts.empty() ? diff : join(parts, "");
}

Result<> PatchFiles::note_landing(TaskEnded& ended) {
  const std::scoped_lock guard(mutex_);
  ended.diff = without_landed(ended.diff);
  const Strings parts = file_diffs_in(ended.diff);
  for (const auto& part : parts) landed_.insert(stable_hash(part));
  for (auto& [file, diff] : saved_) {
    if (std::ranges::none_of(parts, [&](const std::string& part) { return contains(diff, part); })) continue;
    diff = without_landed(diff);
    if (is_file(file)) TRY(write_file(file, diff));
  }
  return {};
}

Result<> PatchFiles::save(const std::string& target, TaskEnded& ended, bool would_land) {
  const std::scoped_lock guard(mutex_);
  ended.diff = without_landed(ended.diff);
  std::string own;
  Strings carriers;
  for (const auto& part : would_land ? file_diffs_in(ended.diff) : Strings()) {
    const std::string& carrier = carried_by_.try_emplace(stable_hash(part), target).first->second;
    if (carrier == target) own += part;
    if (carrier != target && !has(carriers, carrier)) carriers.push_back(carrier);
  }
  if (!own.empty() && !carriers.empty()) {
    ended.diff = own;
    ended.caveats.push_back("it also needs edits that are in another task's patch: " + join(carriers, ", "));
  }
  const fs::path file = folder_ / patch_name(target);
  TRY(Journal::prepare_folder(project_.state_folder()));  // it may have been removed meanwhile
  TRY(write_file(file, ended.diff));
  saved_[file] = ended.diff;
  ended.patch = project_.shown(file);
  return {};
}

}  // namespace regreen
