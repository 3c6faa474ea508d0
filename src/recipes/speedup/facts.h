#pragma once

#include <optional>
#include <set>

#include "recipes/speedup/execution.h"

namespace regreen::speedup {

// Whether two cells or clocks say the same. Instants do if they are the same one, or equally far from their runs.
bool agree(const std::string& a, const std::string& b);

// A cell that a changed spec has got wrong.
struct Difference {
  std::string column, was, now;
};

// Sequences, random values and clocks make no two runs alike. This tells what is firm from two runs of the original.
class Facts {
 public:
  Facts(const Observed& first, const Observed& second);

  // The cells of `first` that a changed spec must reproduce. `second` is the same row in the other run, if it has one.
  Row firm_part(const Row& first, const Row* second) const;

  std::optional<Difference> difference(const Row& firm, const Row& now) const;

  // A value without its numbers, and without the strings that the spec does not spell out.
  std::string outline(const std::string& summary) const;

 private:
  void note_noise(const std::vector<Row>& first, const std::vector<Row>& second);
  bool is_spelled_out(std::string_view quoted) const;

  const std::string& spec_;
  std::set<std::pair<std::string, std::string>> noisy_;  // tables and columns
};

// The row at the same place among those of its table, or null.
const Row* twin_of(const Row& row, const std::vector<Row>& own, const std::vector<Row>& others);

}  // namespace regreen::speedup
