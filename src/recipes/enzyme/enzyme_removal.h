#pragma once

// The edits that take Enzyme out of a package whose tests no longer use it.

#include "workspace/project.h"

namespace regreen::enzyme {

struct EnzymeRemoval {
  ChangeSet change;        // empty if there is nothing to remove, or if anything still uses Enzyme
  Strings packages;        // those that `change` takes out of package.json
  bool has_tests = false;  // a file of tests still uses Enzyme
  Strings obstacles;       // the other files that still use Enzyme, or that cannot be read
};

// For the nearest package.json, from the current folder up, that lists Enzyme.
Result<EnzymeRemoval> plan_enzyme_removal(const Project& project, const FileOverlay& overlay = {});

// For `verify`: the files of `change` that lose Enzyme just as the plan would have it, and may gain jest-dom. None
// unless `change` makes the whole removal. `change` is in the user's tree, and holds no test file of the migration.
Result<Strings> files_that_lose_enzyme(const Project& project, const ChangeSet& change);

}  // namespace regreen::enzyme
