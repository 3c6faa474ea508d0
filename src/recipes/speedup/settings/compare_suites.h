#pragma once

#include "journal/records.h"
#include "recipes/speedup/settings/suite_run.h"

namespace regreen::speedup {

// How the suite tests less under changed settings. Both runs have measured coverage. `edited` are the settings' files.
Findings compare_suites(const SuiteRun& before, const SuiteRun& after, const std::set<std::string>& edited);

}  // namespace regreen::speedup
