#include "recipes/enzyme/migration.h"

#include <algorithm>

#include "base/regex.h"
#include "propose/saved_text.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kMaxTitlesListed = 5;

std::size_t assertions_of(const TestFile& file, const Case& test) {
  std::size_t count = 0;
  for (const auto& part : file.code_of(test)) count += expectations_in(part).size();
  return count;
}

}  // namespace

Reader Migration::reader(const ChangeSet& change) {
  return
      [this, overlay = with_change(task.base(), change)](const std::string& file) { return files.read(file, overlay); };
}

bool Migration::is_component(const std::string& file) {
  return file != path && has(recording.loaded, file) && !runner.jest().is_setup_file(file) &&
         !is_test_support(file, reader({})(file).value_or(""));
}

Result<const TestFile*> Migration::after(CheckContext& context) {
  const Reader read = reader(context.change);
  const auto parse = [&] { return std::make_shared<const TestFile>(path, decoded(read(path).value_or("")), read); };
  return TRY(context.memo.get<std::shared_ptr<const TestFile>>(parse))->get();
}

Tally tally_of(const RunResult& run) {
  const auto count = [&](Outcome outcome) {
    return static_cast<int>(std::ranges::count_if(
        run.tests, [&](const CaseResult& test) { return test.round == 0 && test.outcome == outcome; }));
  };
  return {count(Outcome::passed), count(Outcome::failed), count(Outcome::skipped)};
}

std::string without_stack(const std::string& message) {
  std::string text = printable(message);
  Regex(R"(\n\s+at [^\n]*)").replace_all(text, "");
  return text;
}

void add_caveat(Strings& caveats, std::string_view about, Strings titles) {
  if (titles.empty()) return;
  const std::size_t count = titles.size();
  titles.resize(std::min(count, kMaxTitlesListed));
  caveats.push_back(fmt::format("{} {}: '{}'{}", count_of(count, "case"), about, join(titles, "', '"),
                                count > titles.size() ? ", ..." : ""));
}

Findings check_assertion_count(const Migration& migration, const CasePair& pair, const TestFile& after) {
  if (assertions_of(after, *pair.after) >= assertions_of(*migration.before, *pair.before)) return {};
  return {{"parity",
           fmt::format(
               "'{}' has fewer assertions than before, and no mutant shows that it is as strong. Keep each assertion.",
               pair.before->own_title()),
           migration.path, pair.after->node().line()}};
}

}  // namespace regreen::enzyme
