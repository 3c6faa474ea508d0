#pragma once

#include <memory>

#include "propose/proposer.h"
#include "recipes/vitest/rules/rules.h"

namespace regreen::vitest {

// Adds the exports that Vitest has reported as missing from a mock. False if none is new.
bool learn_missing_exports(const Findings& findings, JestSettings& settings);

// Proposes what `rewrite` gives, and again as long as the last attempt has added to `settings`.
std::unique_ptr<Proposer> propose_by_rules(JestSettings& settings, std::function<Result<ChangeSet>()> rewrite);

}  // namespace regreen::vitest
