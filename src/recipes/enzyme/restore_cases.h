#pragma once

#include "recipes/enzyme/migration.h"

namespace regreen::enzyme {

// The change of `rejected`, with each case that the checks objected to as it is after `best`, along with the imports,
// declarations, hooks and snapshots that the case needs. Nothing if no objection is about a case, or if no more cases
// would be free of Enzyme than after `best`.
Result<std::optional<ChangeSet>> restore_rejected_cases(Migration& migration, const ChangeSet& best,
                                                        const Attempt& rejected);

}  // namespace regreen::enzyme
