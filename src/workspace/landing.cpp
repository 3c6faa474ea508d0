#include "workspace/landing.h"

#include <functional>

#include "workspace/moves.h"
#include "workspace/swap.h"

namespace regreen {
namespace {

// `commit` must clear the swaps in the transaction that records the outcome.
Result<Strings> apply(const Project& project, Journal& journal, const ChangeSet& change, const Modes& modes,
                      const std::function<Result<>()>& commit) {
  const Descriptor alone = TRY(lock(project.root, Sharing::exclusive));
  TRY(swap_back(project, journal, Altered::keep));  // of a run that died since this one began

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
  if (!done) TRY(swap_back(project, journal, Altered::keep));
  TRY(done);
  forget_originals(project);
  return Strings();
}

}  // namespace

Result<Strings> land(const Project& project, Journal& journal, const TaskKey& task, const ChangeSet& change) {
  Modes of_removed;
  for (const auto& [path, file] : change) {
    if (const Mode mode = mode_of(project.root / path); mode && !file.after) of_removed[path] = *mode;
  }
  return apply(project, journal, change, modes_after_moves(project, change),
               [&] { return journal.record_landing(task, change, of_removed); });
}

Strings surprises_of_landing(const Project& project, const Strings& paths) {
  Strings lines;
  for (const auto& path : paths) {
    const fs::path file = project.root / path;
    if (!is_file(file)) continue;
    std::error_code error;
    // While a view stands in place, the file has a name under .regreen/ too, or is not the user's at all.
    const fs::path original = original_of(project, path);
    const std::uintmax_t own_names = original != file && fs::equivalent(original, file, error) ? 2 : 1;
    if (fs::hard_link_count(original, error) > own_names && !error)
      lines.push_back(project.shown(path) + " has other hard links, which do not get the change");
    if ((fs::status(original, error).permissions() & fs::perms::owner_write) == fs::perms::none)
      lines.push_back(project.shown(path) + " is marked read-only");
  }
  return lines;
}

Result<Undone> undo(const Project& project, Journal& journal, const std::string& run) {
  Undone undone;
  for (const auto& landing : TRY(journal.landings(run))) {
    ChangeSet reverse;
    for (const auto& [path, file] : landing.change) {
      if (!project.holds(path, file.before)) reverse[path] = {file.after, file.before};
    }
    const Strings stale = TRY(
        apply(project, journal, reverse, landing.removed_modes, [&] { return journal.record_undoing(landing.id); }));
    undone.changed_since.insert(undone.changed_since.end(), stale.begin(), stale.end());
    if (!stale.empty()) continue;
    for (const auto& [path, file] : reverse) undone.restored.push_back(path);
    for (const auto& [path, folder] : landing.existing_folders) remove_empty_folders(project, path, folder);
  }
  return undone;
}

Result<Strings> recover(const Project& project, Journal& journal) {
  if (TRY(journal.swaps()).empty() && !has_originals(project)) return Strings();
  // A run that is alive holds the lock, and has put its files back by the time it lets go.
  const Descriptor alone = TRY(lock(project.root, Sharing::exclusive));
  return swap_back(project, journal, Altered::keep);
}

}  // namespace regreen
