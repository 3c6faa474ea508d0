#pragma once

#include "recipes/enzyme/rules/rewrite_context.h"

namespace regreen::enzyme {

// Code that keeps the requests of a component's effects from answering. `shallow` never ran those effects.
struct SilencedEffects {
  Strings statements;  // for a beforeEach hook
  std::set<Import> imports;
};

// For the component that is rendered at `site`. Empty if its effects call nothing that a spy could replace.
SilencedEffects silenced_effects(const RewriteContext& context, int site);

}  // namespace regreen::enzyme
