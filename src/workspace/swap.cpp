#include "workspace/swap.h"

#include <algorithm>

#include "workspace/stamp.h"

namespace regreen {
namespace {

Result<std::string> rescue(const Project& project, const std::string& path, const std::string& bytes) {
  for (int number = 1;; ++number) {
    const fs::path saved = project.state_folder() / "rescued" / fmt::format("{}.{}", path, number);
    if (is_file(saved)) continue;
    TRY(write_file(saved, bytes));
    return project.shown(saved);
  }
}

// Folders that were made for a file go with it.
void remove_empty_folders(const Project& project, const fs::path& path, const fs::path& made_below) {
  std::error_code not_empty;
  for (fs::path folder = path.parent_path(); folder != made_below && !folder.empty(); folder = folder.parent_path()) {
    if (!fs::remove(project.root / folder, not_empty)) return;
  }
}

std::string nearest_folder(const Project& project, const fs::path& path) {
  fs::path folder = path.parent_path();
  while (!folder.empty() && !is_folder(project.root / folder)) folder = folder.parent_path();
  return folder;
}

}  // namespace

Result<> swap_in(const Project& project, Journal& journal, const std::string& path, const Content& content) {
  const Content found = TRY(project.read(path, {}));
  TRY(journal.add_swap({path, found, content, nearest_folder(project, path)}));
  return found == content ? Result<>() : supersede(project.root / path, content);
}

Result<Strings> swap_back(const Project& project, Journal& journal, Altered altered) {
  std::map<std::string, std::vector<Swap>> by_path;
  for (auto& swap : TRY(journal.swaps())) by_path[swap.path].push_back(std::move(swap));

  Strings notices;
  for (const auto& [path, swaps] : by_path) {
    const Content& original = swaps.front().found;
    const Content now = TRY(project.read(path, {}));
    const bool ours = now == original || std::ranges::count(swaps, now, &Swap::installed) > 0;
    const Content& loser = altered == Altered::keep ? original : now;
    if (!ours && loser) {
      notices.push_back(fmt::format("{} changed while a candidate stood in its place; the other version is in {}",
                                    project.shown(path), TRY(rescue(project, path, *loser))));
    }
    if (!ours && altered == Altered::keep) continue;
    if (now != original) TRY(supersede(project.root / path, original));
    if (!original) remove_empty_folders(project, path, swaps.front().existing_folder);
  }
  TRY(journal.clear_swaps());
  return notices;
}

}  // namespace regreen
