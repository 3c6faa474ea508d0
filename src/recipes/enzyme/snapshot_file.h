#pragma once

// What may change in a file of stored snapshots.

#include "judge/changed_file.h"
#include "recipes/enzyme/probe_protocol.h"
#include "recipes/enzyme/test_file.h"
#include "recipes/javascript/stored_snapshots.h"

namespace regreen::enzyme {

// By key, the recorded DOM for each snapshot that a case took of a wrapper and now takes of its container or fragment.
std::map<std::string, std::string> recorded_snapshots_for(const TestFile& before, const TestFile& after,
                                                          const std::vector<SnapshotCandidate>& candidates);

// Checks that each stored snapshot still exists, and is either unchanged or equal to the DOM that Enzyme's run rendered
// at that assertion.
Findings check_snapshots(const ChangedFile& file, const std::vector<SnapshotCandidate>& snapshot_candidates);

}  // namespace regreen::enzyme
