#include "frontends/eval/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace regreen::eval {
namespace {

// A probability distribution, indexed by the number of hits.
using Chances = std::vector<double>;

double log_of_ways(int all, int chosen) {
  double sum = 0;
  for (int i = 1; i <= chosen; ++i) sum += std::log(static_cast<double>(all - chosen + i) / i);
  return sum;
}

// The distribution of the first side's hits if both sides' hits fell at random among all runs (hypergeometric).
Chances dealt_out(const Pair& pair) {
  const auto& [first, second] = pair;
  const int hits = first.hits + second.hits;
  Chances chances(std::min(hits, first.runs) + 1);
  for (int own = std::max(0, hits - second.runs); own < std::ssize(chances); ++own) {
    chances[own] = std::exp(log_of_ways(first.runs, own) + log_of_ways(second.runs, hits - own) -
                            log_of_ways(first.runs + second.runs, hits));
  }
  return chances;
}

Chances sum_of(const Chances& a, const Chances& b) {
  Chances sum(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) sum[i + j] += a[i] * b[j];
  }
  return sum;
}

}  // namespace

Interval interval_of(Share share) {
  constexpr double kZ = 1.959964;
  if (share.runs == 0) return {};
  const double runs = share.runs;
  const double centre = share.hits + (kZ * kZ / 2);
  const double spread = kZ * std::sqrt((runs * share.value() * (1 - share.value())) + (kZ * kZ / 4));
  return {std::max(0.0, (centre - spread) / (runs + kZ * kZ)), std::min(1.0, (centre + spread) / (runs + kZ * kZ))};
}

double p_value_of(const std::vector<Pair>& cases) {
  Chances total = {1};
  int hits = 0;
  for (const Pair& pair : cases) {
    total = sum_of(total, dealt_out(pair));
    hits += pair.first.hits;
  }
  return std::min(1.0, std::accumulate(total.begin(), total.begin() + hits + 1, 0.0));
}

}  // namespace regreen::eval
