#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "journal/database.h"
#include "journal/events.h"

namespace regreen {

struct TaskKey {
  std::string run;
  std::string target;
};

// One write to the user's tree, noted before it is made.
struct Swap {
  std::string path;
  Content found;
  Content installed;
  std::string existing_folder;  // the nearest above `path` that was there already
};

struct Landing {
  std::string id;
  ChangeSet change;
  std::map<std::string, std::string> existing_folders;  // by path, as in a Swap
  std::map<std::string, fs::perms> removed_modes;
};

// All that regreen stores about a project. Threads and processes may share it.
class Journal {
 public:
  // Creates `folder` and the journal in it, or brings an older one up to date.
  static Result<std::unique_ptr<Journal>> open(const fs::path& folder);
  static Result<std::unique_ptr<Journal>> in_memory();
  static bool exists(const fs::path& folder);

  // Makes the journal's folder private to its owner, and ignored by git.
  static Result<> prepare_folder(const fs::path& folder);

  // Reads every page, and fails with the remedy if any is damaged.
  Result<> check_integrity();

  Result<std::string> start_run();
  Result<Strings> runs();  // the latest first

  Result<> forget(const std::string& run);
  Result<> shrink();  // gives the disk back the room of what is forgotten

  Result<> append(const TaskKey& task, const Event& event);

  // Those of `kinds`, as journal/encoding names them, or else all.
  Result<std::vector<Entry>> entries(const std::string& run, const Strings& kinds = {});

  Result<> add_swap(const Swap& swap);
  Result<std::vector<Swap>> swaps();  // the oldest first
  Result<> clear_swaps();

  // Each makes the swaps final.
  Result<> record_landing(const TaskKey& task, const ChangeSet& change,
                          const std::map<std::string, fs::perms>& removed_modes);
  Result<> record_undoing(const std::string& landing);

  // Those not undone, the latest first.
  Result<std::vector<Landing>> landings(const std::string& run);

 private:
  explicit Journal(Database database) : database_(std::move(database)) {}
  static Result<std::unique_ptr<Journal>> open_file(const fs::path& file);

  Result<std::vector<Database::Row>> query(const std::string& statement, const Database::Row& parameters = {});
  Result<> write(const std::string& statement, const Database::Row& parameters = {});
  Result<> durably(const std::function<Result<>()>& writes);
  Result<> settle_swaps(const std::function<Result<>()>& record);

  std::recursive_mutex mutex_;
  Database database_;
};

}  // namespace regreen
