#pragma once

#include <vector>

#include "judge/repair.h"
#include "judge/varied_calls.h"

namespace regreen {

struct CopiedValue {
  const Source* file = nullptr;
  Literal literal;
};

// The literals that the change adds and that set a repaired test's input apart from other tests' inputs. Most are
// rightly there, such as the name of a new option. In a narrow fix they show what it is limited to.
std::vector<CopiedValue> copied_values(const Repair& repair, const VariedCalls& varied, const DiffSides& sides);

}  // namespace regreen
