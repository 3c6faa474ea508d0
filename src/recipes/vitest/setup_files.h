#pragma once

// The files that run before the tests, and the helpers that tests share.

#include "recipes/vitest/editor.h"

namespace regreen::vitest {

// Gives Vitest's `setupFiles`. Jest keeps its own, so Vitest gets a rewritten copy of each that uses Jest.
Result<Strings> add_setup_files(Editor& editor);

// Removes those of Jest's set-up files that have a copy.
Result<> remove_setup_files(Editor& editor);

// A helper that the rules cannot finish keeps the global `jest`.
Result<> rewrite_helpers(Editor& editor);

}  // namespace regreen::vitest
