#pragma once

#include <vector>

namespace regreen::eval {

// So many hits in so many runs.
struct Share {
  int hits = 0;
  int runs = 0;

  void add(bool is_hit) {
    hits += is_hit ? 1 : 0;
    ++runs;
  }
  double value() const { return runs > 0 ? static_cast<double>(hits) / runs : 0; }
};

struct Interval {
  double low = 0;
  double high = 1;
};

// The 95% Wilson score interval. Unlike the normal approximation, it stays wide when a few runs all end the same way.
Interval interval_of(Share share);

// How two sides did on one case.
struct Pair {
  Share first, second;
};

// The chance that the first side gets this few hits or fewer, if within each case the two are alike. It is exact, and
// with one run of each it is the sign test.
double p_value_of(const std::vector<Pair>& cases);

}  // namespace regreen::eval
