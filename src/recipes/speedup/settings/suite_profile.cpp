#include "recipes/speedup/settings/suite_profile.h"

#include <algorithm>
#include <cmath>

#include "base/printable.h"
#include "propose/saved_text.h"

namespace regreen::speedup {
namespace {

constexpr double kLeastSavingShare = 0.04;
constexpr double kLeastSavingSeconds = 0.1;

bool is_worth_naming(double saved, double all) {
  return saved >= std::max(kLeastSavingSeconds, kLeastSavingShare * all);
}

// Specs from all over the suite that take some seconds together.
Strings sample_of(const Strings& specs, const SuiteCosts& costs) {
  constexpr double kSampleSeconds = 10;
  const auto stride = static_cast<std::size_t>(std::max(1.0, std::floor(costs.seconds() / kSampleSeconds)));
  Strings sample;
  for (std::size_t i = 0; i < specs.size(); i += stride) sample.push_back(specs[i]);
  return sample;
}

// Of the runs of one version.
struct Timings {
  std::set<double> examples, whole;

  void add(const SuiteRun& run) {
    examples.insert(run.costs.seconds());
    whole.insert(run.report.exit.time.count());
  }
  const std::set<double>& for_remedy(const SettingsRemedy& remedy) const {
    return remedy.affects_start ? whole : examples;
  }
};

void add_causes_without_remedy(const SuiteCosts& costs, std::vector<Saving>& savings) {
  for (const auto& [place, seconds] : costs.sleeps)
    savings.push_back({"sleep", printable("take out the sleep at " + place), seconds});
  for (const auto& [factory, seconds] : costs.cascades)
    savings.push_back({"cascade", printable(fmt::format("give :{} fewer associations to create", factory)), seconds});
}

}  // namespace

Result<ChangeSet> change_for(const std::vector<SettingsRemedy>& remedies, const SettingsFiles& files,
                             const Project& project) {
  SettingsFiles changed = files;
  for (const auto& remedy : remedies) remedy.apply(changed);
  ChangeSet change;
  for (const auto& [path, text] : changed.texts) {
    if (text == files.texts.at(path)) continue;
    const Content saved = TRY(project.read(path, {}));
    change[path] = {saved, TRY(encoded_like(text, saved.value_or("")))};
  }
  return change;
}

Result<SuiteProfile> profile_suite(const SuiteRunner& runner, const Strings& specs, const SettingsFiles& files,
                                   const Emit& emit) {
  TRY(emit(Progress{"timing the settings"}));
  const SuiteRun first = TRY(runner.run({}, specs));
  if (first.report.tally().passed == 0) return SuiteProfile{.failure = "no example passes when the specs run together"};
  SuiteProfile profile{.seconds = first.costs.seconds(), .sample = sample_of(specs, first.costs)};
  std::vector<SettingsRemedy> remedies = remedies_for(first.costs, files);
  for (const auto& remedy : remedies) profile.within_noise.push_back(remedy.id);
  Timings plain;
  std::map<std::string, Timings> remedied;
  // Each of a remedy's two runs must beat each plain run.
  for (int round = 0; round < 2 && !remedies.empty(); ++round) {
    const SuiteRun unchanged = round == 0 && profile.sample == specs ? first : TRY(runner.run({}, profile.sample));
    plain.add(unchanged);
    for (const auto& remedy : remedies) {
      TRY(emit(Progress{"timing a remedy: " + remedy.what}));
      const SuiteRun run =
          TRY(runner.run(with_change({}, TRY(change_for({remedy}, files, runner.project()))), profile.sample));
      remedied[remedy.id].add(run.report.tally().passed * 2 > unchanged.report.tally().passed ? run : unchanged);
    }
    std::erase_if(remedies, [&](const SettingsRemedy& remedy) {
      const double best_plain = *plain.for_remedy(remedy).begin();
      return !is_worth_naming(best_plain - *remedied.at(remedy.id).for_remedy(remedy).rbegin(), best_plain);
    });
  }
  for (const auto& remedy : remedies) {
    std::erase(profile.within_noise, remedy.id);
    // Noise only adds time, so the best runs are compared.
    const Timings& timings = remedied.at(remedy.id);
    profile.sample_seconds = *plain.examples.begin();
    const double in_sample = *plain.for_remedy(remedy).begin() - *timings.for_remedy(remedy).begin();
    const double share = std::max(0.0, 1 - *timings.examples.begin() / profile.sample_seconds);
    if (profile.sample == specs) profile.seconds = profile.sample_seconds;
    profile.savings.push_back(
        {remedy.id, remedy.what, in_sample + share * (profile.seconds - profile.sample_seconds), remedy});
  }
  add_causes_without_remedy(first.costs, profile.savings);
  std::erase_if(profile.savings, [&](const Saving& saving) {
    return !saving.remedy && !is_worth_naming(saving.seconds, profile.seconds);
  });
  std::ranges::stable_sort(profile.savings, std::greater(), &Saving::seconds);
  return profile;
}

}  // namespace regreen::speedup
