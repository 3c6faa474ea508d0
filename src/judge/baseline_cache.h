#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "judge/baseline.h"

namespace regreen {

// A run's baselines, by their command and by the content that it ran on. Threads may share it.
class BaselineCache {
 public:
  struct Key {
    std::string command;
    int tree_version = 0;
    FileOverlay differences;  // from the user's tree in that version

    auto operator<=>(const Key&) const = default;
  };

  // Calls `take` unless the baseline is known.
  Result<std::shared_ptr<const Baseline>> get(const Key& key, const std::function<Result<Baseline>()>& take);
  std::shared_ptr<const Baseline> find(const Key& key) const;

  int tree_version() const;
  void note_landing();

  // Whether some test has been seen to read the workspace's files. That is shown once in a run.
  std::atomic<bool> tests_read_the_workspace = false;

 private:
  mutable std::mutex mutex_;
  int tree_version_ = 0;
  std::map<Key, std::shared_ptr<const Baseline>> baselines_;
};

}  // namespace regreen
