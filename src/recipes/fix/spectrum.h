#pragma once

#include "testing/test_report.h"

namespace regreen {

// How many failing and how many passing tests run each line. The cases of one parametrised test count as one test
// together, so that they do not outweigh a test that fails for another reason.
class Spectrum {
 public:
  explicit Spectrum(const TestReport* traced);

  bool is_measured() const { return failing_ > 0; }

  // Whether any test runs the file, or loads it.
  bool has_file(const std::string& path) const { return files_.contains(path); }

  // The share of the failing tests that run the line.
  double share_of_failing(const std::string& path, int line) const;

  // The Ochiai coefficient: 1 for a line that all failing tests run and no passing test, and 0 if no failing test does.
  double suspiciousness(const std::string& path, int line) const;

 private:
  struct Counts {
    double failing = 0;
    double passing = 0;
  };

  Counts counts_at(const std::string& path, int line) const;

  double failing_ = 0;
  std::map<std::string, std::map<int, Counts>> counts_;
  std::set<std::string> files_;
};

}  // namespace regreen
