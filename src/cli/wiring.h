#pragma once

// From flags to the objects that several commands need.

#include <memory>

#include "cli/invocation.h"
#include "journal/journal.h"
#include "model/providers.h"
#include "recipes/options.h"
#include "report/summary.h"
#include "workspace/workspace.h"

namespace regreen {

// The variables that hold a provider's key or a token of GitHub's.
Strings secret_variables();

WorkspaceOptions workspace_options(const Invocation& invocation);

std::string model_name(const Invocation& invocation);

// Null for "none".
Result<std::unique_ptr<Model>> model_for(const Invocation& invocation,
                                         std::function<void(const std::string&)> on_notice);

// The one that was given, or else the project's usual one.
Result<std::string> test_command(const Invocation& invocation);

Result<RecipeOptions> recipe_options(const Invocation& invocation);

// Also puts back what a run that died left in the tree.
Result<std::unique_ptr<Journal>> open_journal(const Project& project);

// For a command that changes nothing. Only in place is there anything to store: the originals, in case of a crash.
Result<std::unique_ptr<Journal>> journal_for_reading(const Invocation& invocation);

Result<std::unique_ptr<Journal>> existing_journal(const Project& project);

// The run of that id, or the latest for "".
Result<std::string> run_named(Journal& journal, const std::string& given);

Result<Summary> summary_of(Journal& journal, const std::string& run);

void print(const std::string& text);

// To a file that the user has named, or to stdout for "-".
Result<> write_output(const std::string& file, const std::string& text);

// On stderr, as a line from regreen.
void complain(std::string_view message);

}  // namespace regreen
