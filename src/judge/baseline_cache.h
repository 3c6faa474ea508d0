#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "judge/baseline.h"

namespace regreen {

// A run's baselines, by command and by the file contents that the command ran on. Threads may share the cache.
class BaselineCache {
 public:
  struct Key {
    std::string command;
    int tree_version = 0;
    std::uint64_t differences = 0;  // hash_of() the files that are not as in that version of the user's tree

    auto operator<=>(const Key&) const = default;
  };

  static std::uint64_t hash_of(const FileOverlay& files);

  // Calls `take` unless the baseline is known.
  Result<std::shared_ptr<const Baseline>> get(const Key& key, const std::function<Result<Baseline>()>& take);
  std::shared_ptr<const Baseline> find(const Key& key) const;

  int tree_version() const;
  void note_landing();

  // Whether some test is known to read the workspace's files. The canary check establishes this once in a run.
  std::atomic<bool> tests_read_the_workspace = false;

 private:
  mutable std::mutex mutex_;
  int tree_version_ = 0;
  std::map<Key, std::shared_ptr<const Baseline>> baselines_;
};

}  // namespace regreen
