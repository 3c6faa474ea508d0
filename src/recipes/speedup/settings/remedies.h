#pragma once

#include "recipes/speedup/settings/suite_run.h"

namespace regreen::speedup {

// The texts of the files that hold a suite's settings, by path.
struct SettingsFiles {
  std::string helper;  // rails_helper.rb or else spec_helper.rb, which gets any new lines
  std::map<std::string, std::string> texts;

  // Nothing if there is no helper in a folder above `spec`.
  static Result<std::optional<SettingsFiles>> of(const Project& project, const std::string& spec);
};

// A change of settings that may make the whole suite faster.
struct SettingsRemedy {
  std::string id;    // as the JSON output has it
  std::string what;  // an imperative
  std::function<void(SettingsFiles&)> apply;
  bool alters_behaviour = false;  // of the application, so that a test which fails anyway could hide a loss
  bool affects_start = false;     // its saving is not all in the examples

  // Why a run shows that it must not be applied, if one does.
  std::function<const char*(const SuiteCosts&)> hazard = [](const SuiteCosts&) { return nullptr; };
};

// The remedies that fit what a run has shown, and that change `files`.
std::vector<SettingsRemedy> remedies_for(const SuiteCosts& costs, const SettingsFiles& files);

}  // namespace regreen::speedup
