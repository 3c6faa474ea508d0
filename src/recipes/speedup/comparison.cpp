#include "recipes/speedup/comparison.h"

#include "base/printable.h"

namespace regreen::speedup {

Violation& Comparison::report(std::string check, const std::string& message, const Step* cause, Remedy remedy) const {
  if (cause != nullptr && !changed.shares(*cause)) cause = nullptr;
  const Example& example = changed.example();
  Finding finding{std::move(check), fmt::format("'{}' {}", excerpt(original.example().title, 160), message),
                  example.file, example.line};
  return violations.emplace_back(std::move(finding), &original.example(), cause,
                                 cause != nullptr ? remedy : Remedy::unknown);
}

std::string Comparison::label(const Step& step) const {
  const Part* part = changed.part_of(step);
  return fmt::format("{} of line {}", part != nullptr ? part->label() : "the set-up", step.line);
}

const Step* Comparison::rewritten(const Step& old) const {
  const Step* next = changed.counterpart(old, original);
  const Part* before = original.part_of(old);
  const Part* after = next != nullptr ? changed.part_of(*next) : nullptr;
  return before != nullptr && after != nullptr && before->body != after->body ? next : nullptr;
}

}  // namespace regreen::speedup
