#include "eval/standing.h"

#include "recipes/options.h"
#include "report/json_report.h"

namespace regreen::eval {
namespace {

constexpr double kFalseAlarms = 0.05;

Comparison compare(const Score& score, const Score& other, double level) {
  Comparison comparison{score.name, other.name};
  std::vector<Pair> pairs, all_lost;
  for (const auto& [name, own] : score.rights) {
    if (!other.rights.contains(name)) {
      comparison.not_compared.push_back(name);
      continue;
    }
    const Share theirs = other.rights.at(name);
    pairs.push_back({own, theirs});
    all_lost.push_back({{0, own.runs}, theirs});
    if (has(score.wrongly_accepted, name) && !has(other.wrongly_accepted, name)) comparison.newly_wrong.push_back(name);
    if (own.value() > theirs.value()) comparison.better_on.push_back(name);
    if (own.value() < theirs.value()) comparison.worse_on.push_back(name);
  }
  comparison.chance = chance_of_so_few(pairs);
  comparison.can_tell = chance_of_so_few(all_lost) < level;
  comparison.is_worse = comparison.chance < level;
  return comparison;
}

// A case that has not run counts as missed, so that no variant wins by having met only the easy ones.
double cases_right(const Score& score) {
  double sum = 0;
  for (const auto& [name, share] : score.rights) sum += share.value();
  return sum;
}

// By money where all prices are known, and otherwise by tokens. An agent tells neither.
std::string cheapest_of(const std::vector<const Score*>& scores) {
  const bool by_money = std::ranges::all_of(scores, [](const Score* one) { return one->usage.cost_usd.has_value(); });
  const auto spent = [&](const Score* one) {
    const auto tokens = static_cast<double>(one->usage.input_tokens + one->usage.output_tokens);
    return (by_money ? one->usage.cost_usd.value_or(0) : tokens) / one->counted();
  };
  if (scores.size() > 1 && !std::ranges::all_of(scores, &Score::is_metered)) return "";
  return std::ranges::min(scores, {}, spent)->name;
}

// Too few runs show nothing, which is no reason to recommend a variant.
bool could_replace(const Score& score, const Score& best, const Comparison& comparison) {
  return !comparison.is_worse && comparison.newly_wrong.empty() && score.rights.size() >= best.rights.size() &&
         cases_right(score) > 0;
}

Score score_in(const Json& variant) {
  Score score{.name = variant.at("name"),
              .pending = variant.at("pending").get<int>() + variant.at("service_failures").get<int>()};
  for (const auto& [name, share] : variant.at("cases").items()) {
    const Share rights{share.at("right"), share.at("runs")};
    if (rights.hits >= 0 && rights.hits <= rights.runs) score.rights[name] = rights;
    if (share.at("wrongly_accepted") > 0) score.wrongly_accepted.push_back(name);
  }
  return score;
}

}  // namespace

Standing standing_of(const std::vector<Score>& scores) {
  std::vector<const Score*> tried;
  for (const Score& score : scores) {
    if (score.counted() > 0) tried.push_back(&score);
  }
  if (tried.empty()) return {};
  const Score* best = std::ranges::max(tried, {}, [](const Score* one) { return cases_right(*one); });
  Standing standing{best->name};
  // Luck could have put any variant ahead of any other, so each of those orders gets its part of the false alarms.
  const auto orders = static_cast<double>(tried.size() * (tried.size() - 1));
  std::vector<const Score*> good_enough = {best};
  for (const Score* score : tried) {
    if (score == best) continue;
    const Comparison& comparison = standing.against_best.emplace_back(compare(*score, *best, kFalseAlarms / orders));
    if (could_replace(*score, *best, comparison)) good_enough.push_back(score);
  }
  standing.cheapest = cheapest_of(good_enough);
  return standing;
}

Result<Baseline> read_baseline(const fs::path& file, const std::vector<Variant>& variants,
                               const std::vector<Case>& cases) try {
  const Json document = parse_json(TRY(read_text(file)));
  if (document.at("format") > kJsonFormat)
    return fail(ErrorKind::usage, "{} is from a later regreen; upgrade this one", file.string());
  Baseline earlier, baseline;
  for (const auto& variant : document.at("variants")) earlier[variant.at("name")] = score_in(variant);
  for (const Variant& variant : variants) {
    const auto found = earlier.size() == 1 ? earlier.begin() : earlier.find(variant.name);
    if (found == earlier.end()) return fail(ErrorKind::usage, "{} has no variant '{}'", file.string(), variant.name);
    if (std::ranges::none_of(cases, [&](const Case& one) { return found->second.rights.contains(one.name); }))
      return fail(ErrorKind::usage, "{} has results for none of these cases", file.string());
    if (const int missing = found->second.pending; missing > 0)
      return fail(ErrorKind::usage, "{} lacks {}; make it whole with regreen resume --json", file.string(),
                  count_of(missing, "run"));
    baseline[variant.name] = found->second;
  }
  return baseline;
} catch (const Json::exception&) {
  return fail(ErrorKind::usage, "{} is not what regreen eval --json prints", file.string());
}

std::vector<Comparison> against_baseline(const std::vector<Score>& scores, const Baseline& baseline) {
  std::vector<Comparison> comparisons;
  for (const Score& score : scores) {
    if (!baseline.contains(score.name)) continue;
    const Score& earlier = baseline.at(score.name);
    Comparison& comparison =
        comparisons.emplace_back(compare(score, earlier, kFalseAlarms / static_cast<double>(scores.size())));
    // A single wrong change that gets through is no noise.
    comparison.is_worse |= !comparison.newly_wrong.empty();
  }
  return comparisons;
}

}  // namespace regreen::eval
