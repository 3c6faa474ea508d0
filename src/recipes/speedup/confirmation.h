#pragma once

#include "engine/recipe.h"
#include "recipes/options.h"

namespace regreen::speedup {

// The last word: the user's own command on the changed specs, in a fresh workspace, with no fork and no observer.
Result<Objections> confirm(Workspace& workspace, const RecipeOptions& options, const Changes& changes);

}  // namespace regreen::speedup
