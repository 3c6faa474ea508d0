#include "recipes/speedup/comparison.h"

#include "base/printable.h"

namespace regreen::speedup {

Complaint& Comparison::report(std::string check, const std::string& message, const Step* culprit, Remedy remedy) const {
  if (culprit != nullptr && !changed.shares(*culprit)) culprit = nullptr;
  const Example& example = changed.example();
  Finding finding{std::move(check), fmt::format("'{}' {}", excerpt(original.example().title, 160), message),
                  example.file, example.line};
  return complaints.emplace_back(std::move(finding), &original.example(), culprit,
                                 culprit != nullptr ? remedy : Remedy::unknown);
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
