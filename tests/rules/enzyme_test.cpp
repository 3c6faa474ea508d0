// Runs the Enzyme rules on each case under tests/rules/enzyme, with its stored recording in place of Jest.

#include "propose/saved_text.h"
#include "recipes/enzyme/probe_json.h"
#include "recipes/enzyme/rules/conversion.h"
#include "recipes/enzyme/rules/rule_list.h"
#include "recipes/enzyme/rules/rules.h"
#include "rules/rule_case.h"

namespace regreen::enzyme {
namespace {

// The versions that examples/shop installs, unless the case names others.
Packages packages_for(const Json& options) {
  const auto version = [&](const char* name, std::pair<int, int> installed) {
    const auto [major, minor] = options.value(name, installed);
    return PackageVersion{major, minor};
  };
  return {.react = version("react", {16, 14}),
          .jest = version("jest", {29, 7}),
          .testing_library = version("@testing-library/react", {12, 1}),
          .jest_dom = version("@testing-library/jest-dom", {5, 17}),
          .user_event = version("@testing-library/user-event", {0, 0})};
}

Reader reader_of(const FileTexts& files) {
  return [&files](const std::string& path) { return files.contains(path) ? Content(files.at(path)) : Content(); };
}

// The judge's verdict when `check` objects to the first test of the rewritten file.
Attempt rejected(const std::string& check, const std::string& path, const ChangeSet& change) {
  const TestFile proposed(path, decoded(*change.at(path).after));
  const int line = proposed.cases().front().node().line();
  return {.change = change, .verdict = {.objections = {{check, "It is wrong.", path, line, "what the test printed"}}}};
}

Strings reasons_for_remaining_tests(const Proposer& rules, const TestFile& after) {
  Findings remaining;
  for (const auto& test : after.cases()) {
    if (after.uses_enzyme(test)) remaining.push_back({"enzyme", still_on_enzyme(test)});
  }
  rules.explain(remaining);
  Strings reasons;
  for (const auto& finding : remaining) reasons.push_back(finding.message);
  return reasons;
}

using EnzymeRules = ::testing::TestWithParam<std::string>;

TEST_P(EnzymeRules, Rewrite) {
  const RuleCase rule_case("enzyme", GetParam());
  const FileTexts files = rule_case.before("src/");
  const std::string path = rule_case.target("src/");
  const TestFile before(path, decoded(files.at(path)), reader_of(files));
  const auto recording = rule_case.recording().get<RunResult>();
  const Packages packages = packages_for(rule_case.options());

  const auto rules = make_rules({before, recording, packages}, {}, {});
  std::optional<ChangeSet> change = must(rules->next({}, {}));
  for (int left = rule_case.options().value("rejections", 0); left > 0; --left) {
    ASSERT_TRUE(change) << "The rules gave up before the last rejection.";
    change = must(rules->next({}, rejected(rule_case.options().value("check", "parity"), path, *change)));
  }

  FileTexts changed;
  for (const auto& [name, file] : change.value_or(ChangeSet())) {
    // The module of helpers is the same in every case, so it is not stored.
    if (!contains(name, kHelpersModule)) changed[name] = *file.after;
  }
  FileTexts result = changed;
  result.insert(files.begin(), files.end());
  const TestFile after(path, decoded(result.at(path)), reader_of(result));
  rule_case.expect_result("src/", changed, reasons_for_remaining_tests(*rules, after));
}

TEST(EnzymeRuleList, EachRuleAppliesInSomeCase) {
  std::set<std::string_view> unused = rule_names();
  for (const auto& name : RuleCase::names("enzyme")) {
    const RuleCase rule_case("enzyme", name);
    const FileTexts files = rule_case.before("src/");
    const TestFile before(rule_case.target("src/"), decoded(files.at(rule_case.target("src/"))), reader_of(files));
    const auto recording = rule_case.recording().get<RunResult>();
    const Packages packages = packages_for(rule_case.options());
    CaseStrategies strategies;
    for (const auto& test : before.cases()) strategies[test.index] = {};
    for (const auto rule : convert(RewriteContext({before, recording, packages}), strategies).rules) unused.erase(rule);
  }
  EXPECT_THAT(unused, ::testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, EnzymeRules, ::testing::ValuesIn(RuleCase::names("enzyme")),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace regreen::enzyme
