#include "recipes/speedup/mutant_switches.h"

#include <algorithm>

#include "base/text.h"

namespace regreen::speedup {
namespace {

Node expression_of(const Source& source, const Mutant& mutant) {
  const Node node = source.node_at(mutant.edit.span);
  return mutant.kind == MutantKind::operation ? node.parent() : node;
}

std::string mutated_text(const Node& expression, const Mutant& mutant) {
  const Span span = mutant.edit.span;
  const std::size_t start = expression.span().begin;
  return apply_edits(expression.text(), {{{span.begin - start, span.end - start}, mutant.edit.text}});
}

}  // namespace

bool can_be_switched(const Source& source, const Mutant& mutant) {
  const Node expression = expression_of(source, mutant);
  bool has_heredoc = false;
  expression.walk([&](const Node& node) { return !(has_heredoc |= node.kind() == "heredoc_beginning"); });
  return !has_heredoc && !contains(mutated_text(expression, mutant), "\n");
}

std::string with_switches(const Source& source, const Mutants& mutants, const std::vector<MutantId>& ids) {
  struct Insertion {
    std::size_t at;
    std::ptrdiff_t rank;  // at one place, inner switches close first and outer switches open first
    std::string text;
  };
  std::vector<Insertion> insertions;
  const auto end_of_file = std::ssize(source.text());
  for (const MutantId id : ids) {
    const Node expression = expression_of(source, mutants[id]);
    const Span span = expression.span();
    insertions.push_back({span.begin, end_of_file - static_cast<std::ptrdiff_t>(span.end),
                          fmt::format("($regreen_mutant == {} ? ({}) : (", id, mutated_text(expression, mutants[id]))});
    insertions.push_back({span.end, -1, "))"});
  }
  std::ranges::stable_sort(insertions, {}, [](const Insertion& each) { return std::pair(each.at, each.rank); });
  std::string text;
  std::size_t done = 0;
  for (const auto& [at, rank, inserted] : insertions) {
    text += source.text({std::exchange(done, at), at});
    text += inserted;
  }
  return text + source.text().substr(done);
}

}  // namespace regreen::speedup
