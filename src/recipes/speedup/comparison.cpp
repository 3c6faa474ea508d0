#include "recipes/speedup/comparison.h"

#include "base/printable.h"

namespace regreen::speedup {

Complaint& Comparison::complain(std::string check, const std::string& message, const Step* culprit,
                                Remedy remedy) const {
  if (culprit != nullptr && !now.shares(*culprit)) culprit = nullptr;
  const Example& example = now.example();
  Finding finding{std::move(check), fmt::format("'{}' {}", excerpt(was.example().title, 160), message), example.file,
                  example.line};
  return complaints.emplace_back(std::move(finding), &was.example(), culprit,
                                 culprit != nullptr ? remedy : Remedy::unknown);
}

std::string Comparison::label(const Step& step) const {
  const Part* part = now.part_of(step);
  return fmt::format("{} of line {}", part != nullptr ? part->label() : "the set-up", step.line);
}

const Step* Comparison::rewritten(const Step& old) const {
  const Step* next = now.counterpart(old, was);
  const Part* before = was.part_of(old);
  const Part* after = next != nullptr ? now.part_of(*next) : nullptr;
  return before != nullptr && after != nullptr && before->body != after->body ? next : nullptr;
}

}  // namespace regreen::speedup
