#include "recipes/fix/spectrum.h"

#include <cmath>

#include "recipes/fix/failures.h"

namespace regreen {

Spectrum::Spectrum(const TestReport* traced) {
  if (traced == nullptr || !traced->coverage) return;
  const Coverage& coverage = *traced->coverage;
  const std::set<std::string> parents = failing_parents_in(*traced);
  std::map<std::tuple<std::string, std::string, Outcome>, int> cases;
  for (const auto& test : traced->tests) ++cases[{test.file, test.name, test.outcome}];
  for (const auto& [path, lines] : coverage.outside_tests) files_.insert(path);
  for (const auto& test : traced->tests) {
    const auto run = coverage.by_test.find(test.id);
    if (run == coverage.by_test.end() || test.outcome == Outcome::skipped || parents.contains(test.id)) continue;
    const bool fails = test.outcome == Outcome::failed;
    const double weight = 1.0 / cases.at({test.file, test.name, test.outcome});
    failing_ += fails ? weight : 0;
    for (const auto& [path, lines] : run->second) {
      files_.insert(path);
      std::map<int, Counts>& counts = counts_[path];
      for (const int line : lines) (fails ? counts[line].failing : counts[line].passing) += weight;
    }
  }
}

Spectrum::Counts Spectrum::counts_at(const std::string& path, int line) const {
  const auto file = counts_.find(path);
  return file != counts_.end() && file->second.contains(line) ? file->second.at(line) : Counts();
}

double Spectrum::share_of_failing(const std::string& path, int line) const {
  return is_measured() ? counts_at(path, line).failing / failing_ : 0;
}

double Spectrum::suspiciousness(const std::string& path, int line) const {
  const auto [failing, passing] = counts_at(path, line);
  return failing > 0 ? failing / std::sqrt(failing_ * (failing + passing)) : 0;
}

}  // namespace regreen
