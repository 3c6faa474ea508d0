#pragma once

// Anyone may have written a project's files. Unless the user trusts the project, its settings cannot expose an API key,
// weaken the workspace's isolation or raise a spending cap. The model's provider checks `base-url` and `price`.

#include "app/invocation.h"
#include "app/settings.h"

namespace regreen::app {

// Fails, with the remedy, if the option has a value that only the user may choose. `place` is where it was written.
Result<> check_untrusted(const Options& options, Field field, const std::string& place, const Project& project,
                         Caller caller);

// Removes from an untrusted project's `settings` those that the user's own settings beat, and checks the rest. Gives
// the options that stay in force without trust.
Result<Fields> restrict_untrusted(SettingsLayer& settings, const Options& user, const Project& project, Caller caller);

// A journal holds the flags that `resume` goes on with, so it must not have come with the repository.
Result<> check_journal_is_own(const Project& project);

}  // namespace regreen::app
