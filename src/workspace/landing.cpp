#include "workspace/landing.h"

#include <functional>

#include "workspace/moves.h"
#include "workspace/swap.h"

namespace regreen {
namespace {

// `commit` must clear the swaps in the transaction that records the outcome.
Result<Strings> apply(const Project& project, Journal& journal, const ChangeSet& change, const Modes& modes,
                      const std::function<Result<>()>& commit) {
  const Descriptor root_lock = TRY(lock(project.root, Sharing::exclusive));
  TRY(swap_back(project, journal, OnConflict::keep));  // in case another run has crashed meanwhile

  Strings stale;
  for (const auto& [path, file] : change) {
    if (!project.holds(path, file.before)) stale.push_back(path);
  }
  if (!stale.empty()) return stale;

  Result<> done;
  for (auto file = change.begin(); done && file != change.end(); ++file) {
    const auto& [path, versions] = *file;
    done = swap_in(project, journal, path, versions.after, modes.contains(path) ? modes.at(path) : Mode());
  }
  if (done) done = commit();
  if (!done) TRY(swap_back(project, journal, OnConflict::keep));
  TRY(done);
  remove_backups(project);
  return Strings();
}

}  // namespace

Result<Strings> land(const Project& project, Journal& journal, const TaskKey& task, const ChangeSet& change,
                     const Strings& needed) {
  Modes removed_modes;
  for (const auto& [path, file] : change) {
    if (const Mode mode = mode_of(project.root / path); mode && !file.after) removed_modes[path] = *mode;
  }
  // A needed file is recorded with neither an old nor a new version.
  ChangeSet recorded = change;
  for (const auto& path : needed) recorded.try_emplace(path);
  return apply(project, journal, change, modes_after_moves(project, change),
               [&] { return journal.record_landing(task, recorded, removed_modes); });
}

Strings landing_warnings(const Project& project, const Strings& paths) {
  Strings lines;
  for (const auto& path : paths) {
    const fs::path file = project.root / path;
    if (!is_file(file)) continue;
    std::error_code error;
    // While an in-place workspace is active, the original has an extra hard link under .regreen/, and the file in the
    // tree may be a candidate.
    const fs::path original = original_of(project, path);
    const std::uintmax_t expected_links = original != file && fs::equivalent(original, file, error) ? 2 : 1;
    if (fs::hard_link_count(original, error) > expected_links && !error)
      lines.push_back(project.shown(path) + " has other hard links, which do not get the change");
    if ((fs::status(original, error).permissions() & fs::perms::owner_write) == fs::perms::none)
      lines.push_back(project.shown(path) + " is marked read-only");
  }
  return lines;
}

Result<UndoResult> undo(const Project& project, Journal& journal, const std::string& run) {
  UndoResult undone;
  Strings still_needed;
  for (const auto& landing : TRY(journal.landings(run))) {
    ChangeSet reverse;
    Strings needed;
    for (const auto& [path, file] : landing.change) {
      if (!file.before && !file.after)
        needed.push_back(path);
      else if (!project.holds(path, file.before))
        reverse[path] = {file.after, file.before};
    }
    // A landing that is undone only in part stays on record, so that a later undo can finish.
    const bool is_whole = std::erase_if(reverse, [&](const auto& file) { return has(still_needed, file.first); }) == 0;
    const auto commit = [&] { return is_whole ? journal.record_undo(landing.id) : journal.clear_swaps(); };
    const Strings stale = TRY(apply(project, journal, reverse, landing.removed_modes, commit));
    if (!stale.empty()) append(still_needed, needed);
    undone.changed_since.insert(undone.changed_since.end(), stale.begin(), stale.end());
    if (!stale.empty()) continue;
    for (const auto& [path, file] : reverse) undone.restored.push_back(path);
    for (const auto& [path, folder] : landing.existing_folders) remove_empty_folders(project, path, folder);
  }
  // Several landings may have changed one file.
  for (Strings* paths : {&undone.restored, &undone.changed_since}) {
    std::set<std::string> seen;
    std::erase_if(*paths, [&](const std::string& path) { return !seen.insert(path).second; });
  }
  return undone;
}

Result<Strings> recover(const Project& project, Journal& journal) {
  if (TRY(journal.swaps()).empty() && !has_backups(project)) return Strings();
  // A live run holds the lock, and restores its files before releasing the lock.
  const Descriptor root_lock = TRY(lock(project.root, Sharing::exclusive));
  return swap_back(project, journal, OnConflict::keep);
}

}  // namespace regreen
