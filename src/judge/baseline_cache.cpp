#include "judge/baseline_cache.h"

namespace regreen {

Result<std::shared_ptr<const Baseline>> BaselineCache::get(const Key& key,
                                                           const std::function<Result<Baseline>()>& take) {
  if (auto known = find(key)) return known;
  Baseline baseline = TRY(take());
  if (baseline.report.green()) baseline.report.exit.output.clear();  // a run may keep thousands
  const std::scoped_lock guard(mutex_);
  return baselines_[key] = std::make_shared<const Baseline>(std::move(baseline));
}

std::shared_ptr<const Baseline> BaselineCache::find(const Key& key) const {
  const std::scoped_lock guard(mutex_);
  const auto found = baselines_.find(key);
  return found != baselines_.end() ? found->second : nullptr;
}

std::uint64_t BaselineCache::hash_of(const FileOverlay& files) {
  std::string all;
  for (const auto& [path, content] : files)
    all += fmt::format("{}{}{}\n", path, '\0', content ? std::to_string(stable_hash(*content)) : "");
  return stable_hash(all);
}

int BaselineCache::tree_version() const {
  const std::scoped_lock guard(mutex_);
  return tree_version_;
}

void BaselineCache::note_landing() {
  const std::scoped_lock guard(mutex_);
  ++tree_version_;
  baselines_.clear();
}

}  // namespace regreen
