#include "recipes/codemod/rules/derived_codemod.h"

#include "recipes/codemod/folder.h"
#include "recipes/codemod/mechanical.h"
#include "recipes/codemod/outputs.h"
#include "recipes/codemod/rules/codemod_text.h"
#include "workspace/diff.h"

namespace regreen::codemod {
namespace {

// Each choice costs a run on all samples.
constexpr std::size_t kMaxChoices = 12;

struct Trial {
  Derivation derivation;
  std::string text;
  Strings outputs;
  bool gives_example = false;
  std::string fault;  // on the example
  std::size_t right = 0;

  auto score() const { return std::pair(gives_example, right); }
};

Result<Trial> trial_of(Derivation derivation, const Samples& samples, WarmNode& node) {
  Trial trial{.text = codemod_text(derivation.changes)};
  trial.derivation = std::move(derivation);
  const std::vector<Transformed> results = TRY(node.apply(trial.text, samples)).results;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::optional<Finding> fault = check_output(samples[i], results[i], samples.front());
    const bool is_right = !fault;
    if (fault && i == 0) trial.fault = replace_all(replace_all(fault->message, "The codemod", "their draft"), ".", "");
    trial.outputs.push_back(results[i].output);
    trial.gives_example |= i == 0 && is_right;
    trial.right += is_right ? 1 : 0;
  }
  trial.outputs.resize(samples.size());
  return trial;
}

}  // namespace

Result<DerivedCodemod> derive_codemod(const Samples& all_samples, const std::string& description, WarmNode& node) {
  Samples samples = all_samples;
  std::erase_if(samples, [](const Sample& sample) { return !is_authored(sample); });
  Samples pairs = without_mechanical_fixtures(samples, description);
  Derivation first = derive(pairs, description);
  if (first.changes.empty()) return DerivedCodemod{.obstacle = first.obstacle};
  Trial best = TRY(trial_of(std::move(first), samples, node));
  // A pair that the rules misread should not cost what the example alone gives.
  if (best.right < samples.size() && samples.size() > 1) {
    Trial plain = TRY(trial_of(derive({samples.front()}, description), samples, node));
    if (plain.score() > best.score()) std::tie(best, pairs) = std::pair(std::move(plain), Samples{samples.front()});
  }

  DerivedCodemod derived;
  std::set<std::string> reversed;
  for (std::size_t i = 0; i < std::min(kMaxChoices, best.derivation.choices.size()); ++i) {
    const Choice choice = best.derivation.choices[i];
    reversed.insert(choice.wide);
    Trial other = TRY(trial_of(derive(pairs, description, reversed), samples, node));
    if (other.score() > best.score()) {
      best = std::move(other);
      continue;
    }
    reversed.erase(choice.wide);
    if (other.score() < best.score() || other.text == best.text) continue;
    derived.open_choices.push_back(choice);
    derived.is_disputed |= other.outputs != best.outputs;
  }
  derived.text = best.text;
  if (!best.gives_example) {
    const std::string& known = best.derivation.obstacle;
    derived.obstacle = known.empty() ? best.fault : known;
    derived.difference = TRY(unified_diff({{samples.front().path, {samples.front().expected, best.outputs.front()}}}));
  }
  return derived;
}

}  // namespace regreen::codemod
