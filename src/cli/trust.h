#pragma once

// A project's files may be anyone's. Unless the user trusts the project, they cannot hand out a key, weaken the
// workspace or raise a cap. The model's provider judges `base-url` and `price`.

#include "cli/invocation.h"
#include "cli/settings.h"

namespace regreen {

// Fails, with the remedy, for a setting that only the user may choose.
Result<> check_untrusted(const Setting& setting, const Project& project, Caller caller);

// Whether the user's setting stands against the untrusted project's setting of the same name.
bool beats_untrusted(const Setting& users, const Setting& projects);

// Whether a workflow's own repository may choose this setting as the user would.
bool is_trusted_in_workflow(const Setting& setting);

// A journal holds the flags that `resume` goes on with, so it must not have come with the repository.
Result<> check_journal_is_own(const Project& project);

}  // namespace regreen
