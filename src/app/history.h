#pragma once

// The project's journal, and the runs in it.

#include <memory>

#include "app/invocation.h"
#include "journal/journal.h"
#include "report/summary.h"

namespace regreen::app {

// Also restores the files that a crashed run left swapped, and says so on stderr.
Result<std::unique_ptr<Journal>> open_journal(const Project& project);

// The journal for a command that changes nothing. It is in memory, except for an in-place run, which must store the
// original files in case of a crash.
Result<std::unique_ptr<Journal>> journal_for_reading(const Invocation& invocation);

Result<std::unique_ptr<Journal>> existing_journal(const Project& project);

// The run of that id, or the latest for "".
Result<std::string> run_named(Journal& journal, const std::string& given);

Result<Summary> summary_of(Journal& journal, const std::string& run);

// A lock that is held while a run is in progress. Empty if another process holds it.
Result<Descriptor> claim_run(const Project& project, const std::string& run);

}  // namespace regreen::app
