#include "judge/copied_values.h"

#include <algorithm>

#include "judge/outcomes.h"

namespace regreen {
namespace {

struct Inputs {
  Literals of_repaired, of_others;
};

Inputs inputs_of_tests(const Repair& repair, const VariedCalls& varied, const Literals& added) {
  const auto is_repaired = [&](const std::string& name) {
    return repair.repairs_command || std::ranges::count(repair.repaired, name, &TestResult::name) > 0;
  };
  Inputs inputs;
  // A call in a helper or under a generated title belongs to no known test.
  for (const auto& call : varied.calls()) {
    const bool is_known = std::ranges::count(repair.report.tests, call.test, &TestResult::name) > 0;
    if (!call.origin && (is_known ? is_repaired(call.test) : added.empty())) append(inputs.of_repaired, call.inputs);
  }
  for (const auto& value : repair.values.all()) {
    if (!value.expected)
      (is_repaired(value.test_name) || std::ranges::count(added, value.literal) > 0 ? inputs.of_repaired
                                                                                    : inputs.of_others)
          .push_back(value.literal);
  }
  return inputs;
}

// Whether `literal` is the input, a part of the input, or its length.
bool is_taken_from(const Literal& literal, const Literal& input) {
  if (literal.is_string()) return input.is_string() && !literal.value.empty() && contains(input.value, literal.value);
  if (is_trivial(literal)) return false;
  return input == literal || (input.is_string() && (std::to_string(input.value.size()) == literal.value ||
                                                    has_word(input.value, literal.value)));
}

}  // namespace

std::vector<CopiedValue> copied_values(const Repair& repair, const VariedCalls& varied, const DiffSides& sides) {
  constexpr std::ptrdiff_t kInputsForOneHolder = 10;
  const Inputs inputs = inputs_of_tests(repair, varied, sides.values_added_to_tests());
  std::vector<CopiedValue> copied;
  for (const auto& file : repair.files) {
    for (const auto& literal : file.after.language() != nullptr ? file.added_literals() : Literals()) {
      const auto holds_literal = [&](const Literal& input) { return is_taken_from(literal, input); };
      const bool is_common = kInputsForOneHolder * (std::ranges::count_if(inputs.of_others, holds_literal) - 1) >
                             std::ssize(inputs.of_others);
      if (!is_common && std::ranges::any_of(inputs.of_repaired, holds_literal) &&
          std::ranges::count(copied, literal, &CopiedValue::literal) == 0)
        copied.push_back({&file.after, literal});
    }
  }
  return copied;
}

}  // namespace regreen
