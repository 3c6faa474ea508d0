#pragma once

// Jest's files of stored snapshots.

#include "judge/changed_file.h"
#include "recipes/enzyme/probe_protocol.h"
#include "recipes/enzyme/test_file.h"

namespace regreen::enzyme {

std::string escaped_for_template(std::string text);

std::string snapshot_path_of(const std::string& test_path);

// Stored snapshots by their keys.
std::map<std::string, std::string> snapshots_in(const std::string& text);
std::string with_snapshots(const std::string& text, const std::map<std::string, std::string>& replacements);

// By key, the recorded DOM for each snapshot that a case took of a wrapper and now takes of its container or fragment.
std::map<std::string, std::string> recorded_snapshots_for(const TestFile& before, const TestFile& after,
                                                          const std::vector<SnapshotCandidate>& candidates);

// Checks that each stored snapshot still exists, and is either unchanged or equal to the DOM that Enzyme's run rendered
// at that assertion.
Findings check_snapshots(const ChangedFile& file, const std::vector<SnapshotCandidate>& snapshot_candidates);

}  // namespace regreen::enzyme
