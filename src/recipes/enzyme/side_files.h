#pragma once

// What a migration may do to files other than the test file: components, helpers and stored snapshots.

#include "judge/changed_file.h"
#include "recipes/enzyme/probe_protocol.h"

namespace regreen::enzyme {

bool is_script(const std::string& path);

bool only_adds_test_ids(const ChangedFile& file);

// Whether a module of helpers still has each of its statements, so that other tests can go on using it.
bool only_adds_statements(const ChangedFile& file);

// Whether this is the comment at the head of a new module of helpers that names the ESLint rules which the module
// fails.
bool disables_rules_for_new_helper(const ChangedFile& file, const Node& comment);

std::string snapshot_path_of(const std::string& test_path);

// Stored snapshots by their keys.
std::map<std::string, std::string> snapshots_in(const std::string& text);
std::string with_snapshots(const std::string& text, const std::map<std::string, std::string>& replacements);

// Checks that each stored snapshot still exists, and is either unchanged or equal to the DOM that Enzyme's run rendered
// at that assertion.
Findings check_snapshots(const ChangedFile& file, const std::vector<SnapshotCandidate>& snapshot_candidates);

}  // namespace regreen::enzyme
