#pragma once

#include "base/json.h"
#include "frontends/eval/ranking.h"
#include "report/style.h"

namespace regreen::eval {

struct Results {
  std::string run;
  std::vector<Trial> trials;
  Outcomes outcomes;
  std::vector<Score> scores;
  Ranking ranking;
  std::vector<Comparison> against_baseline;
  Usage spent;  // also on trials that do not count
};

Json json_of(const Results& results);

// A column for each variant, and what follows from the figures.
std::string table_of(const Results& results, const Style& style);

// The same, with a plot and every transcript.
std::string page_of(const Results& results);

}  // namespace regreen::eval
