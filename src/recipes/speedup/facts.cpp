#include "recipes/speedup/facts.h"

#include <algorithm>
#include <cstdlib>

#include "base/regex.h"

namespace regreen::speedup {
namespace {

// In seconds. A group's examples may run for some minutes after its shared set-up.
constexpr long long kLongestDrift = 600;

std::string without_numbers(std::string text) {
  static const Regex number(R"(@\d+~-?\d+|0*[1-9][\d.]*)");
  number.replace_all(text, "#");
  return text;
}

}  // namespace

bool agree(const std::string& a, const std::string& b) {
  static const Regex instant(R"(@(-?\d+)~(-?\d+))");
  long long a_time = 0, a_offset = 0, b_time = 0, b_offset = 0;
  if (a == b) return true;
  if (!instant.matches(a, &a_time, &a_offset) || !instant.matches(b, &b_time, &b_offset)) return false;
  return a_time == b_time || std::llabs(a_offset - b_offset) < kLongestDrift;
}

const Row* twin_of(const Row& row, const std::vector<Row>& own, const std::vector<Row>& others) {
  auto earlier = std::count_if(own.data(), &row, [&](const Row& one) { return one.table == row.table; });
  const auto twin =
      std::ranges::find_if(others, [&](const Row& one) { return one.table == row.table && earlier-- == 0; });
  return twin != others.end() ? &*twin : nullptr;
}

Facts::Facts(const Observed& first, const Observed& second) : spec_(first.library->target().source().text()) {
  for (std::size_t i = 0; i < first.trace.examples.size(); ++i) {
    const Execution one(first, first.trace.examples[i]);
    const Execution other(second, second.trace.examples[i]);
    note_noise(one.example().rows, other.example().rows);
    for (const Step* step : one.used_lets()) {
      if (const Step* twin = other.let(step->name)) note_noise(step->records, twin->records);
    }
  }
}

void Facts::note_noise(const std::vector<Row>& first, const std::vector<Row>& second) {
  for (const auto& row : first) {
    const Row* twin = twin_of(row, first, second);
    if (twin == nullptr) continue;
    for (const auto& [column, value] : row.cells) {
      if (!twin->cells.contains(column) || !agree(value, twin->cells.at(column))) noisy_.emplace(row.table, column);
    }
  }
}

bool Facts::is_spelled_out(std::string_view quoted) const {
  if (!quoted.starts_with('"')) return false;
  return contains(spec_, quoted) || contains(spec_, fmt::format("'{}'", quoted.substr(1, quoted.size() - 2)));
}

Row Facts::firm_part(const Row& first, const Row* second) const {
  Row firm = first;
  std::erase_if(firm.cells, [&](const auto& cell) {
    const auto& [column, value] = cell;
    const bool repeats = second != nullptr && second->cells.contains(column) && agree(value, second->cells.at(column));
    return !repeats || (noisy_.contains({first.table, column}) && !is_spelled_out(value));
  });
  return firm;
}

std::optional<Difference> Facts::difference(const Row& firm, const Row& now) const {
  for (const auto& [column, was] : firm.cells) {
    const std::string is = now.cells.contains(column) ? now.cells.at(column) : "missing";
    // A sequence that the original uses once starts alike in both of its runs.
    const bool may_be_counted = was.starts_with('"') && !is_spelled_out(was);
    if (!agree(was, is) && !(may_be_counted && without_numbers(was) == without_numbers(is)))
      return Difference{column, was, is};
  }
  return std::nullopt;
}

std::string Facts::outline(const std::string& summary) const {
  static const Regex piece(R"(([^"]*)("(?:[^"\\]|\\.)*"))");
  std::string_view rest = summary;
  std::string outlined;
  for (std::string between, text; piece.consume(rest, &between, &text);)
    outlined += without_numbers(between) + (text.size() == 2 || is_spelled_out(text) ? text : "\"...\"");
  return outlined + without_numbers(std::string(rest));
}

}  // namespace regreen::speedup
