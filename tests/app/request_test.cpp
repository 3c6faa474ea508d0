#include "app/stored_request.h"
#include "support/sandbox.h"

namespace regreen::app {
namespace {

std::string error_of(const Strings& words) {
  const Result<> checked = decode_request(words).and_then(check_options);
  return checked ? "" : checked.error().message;
}

TEST(StoredRequest, EveryOptionOfEveryActionSurvivesARoundTrip) {
  for (Request request :
       {Request{Action::solve, "fix"}, Request{Action::solve, "speedup"}, Request{Action::solve, "codemod"},
        Request{Action::migrate, "recipes/esm"}, Request{Action::verify, "fix"}, Request{Action::evaluate}}) {
    request.paths = {"a b.py"};
    for (const Field field : options_taken_by(request)) {
      const auto accepts = [&](const char* text) {
        Options options;
        return parse_into(options, field, text).has_value();
      };
      const std::array samples = {"--a=b c", "true", "copy", "text", "2"};
      must(parse_into(request.options, field, *std::ranges::find_if(samples, accepts)));
    }
    EXPECT_TRUE(must(decode_request(encode_request(request))) == request) << join(encode_request(request), " ");
  }
}

TEST(StoredRequest, ReadsWhatPeopleAndEarlierVersionsWrote) {
  const Request request = must(decode_request({"make_tests_pass", "--check", "a", "m.py", "pytest -q", "--check=b",
                                               "--max-cost=none", "--dry-run=false", "--json"}));
  EXPECT_THAT(encode_request(request), ElementsAre("fix", "m.py", "--test=pytest -q", "--check=a", "--check=b",
                                                   "--max-cost=none", "--dry-run=false"));
  EXPECT_THAT(encode_request(must(decode_request({"fix", "--", "--odd.py"}))), ElementsAre("fix", "./--odd.py"));
}

TEST(StoredRequest, VerifyNeedsNoOperands) {
  const Request request{.action = Action::verify, .options = {.base = "main"}};
  EXPECT_THAT(encode_request(request), ElementsAre("verify", "--base=main"));
  EXPECT_TRUE(must(decode_request(encode_request(request))) == request);
  EXPECT_EQ(error_of({"verify", "--allow=x"}), "--allow is only for fix, unittest-to-pytest");
  EXPECT_EQ(error_of({"diff", "a"}), "'diff' is not a command that starts a run");
}

TEST(StoredRequest, NamesWhatIsWrong) {
  EXPECT_EQ(error_of({"undo", "x"}), "'undo' is not a command that starts a run");
  EXPECT_EQ(error_of({"migrate", "recipe"}), "migrate needs a path");
  EXPECT_EQ(error_of({"fix", "a", "--test"}), "--test needs a value");
  EXPECT_EQ(error_of({"fix", "a", "--holdot=x"}), "fix has no flag --holdot; did you mean --holdout?");
  EXPECT_EQ(error_of({"speedup", "a", "--jobs=1.5"}), "--jobs: needs a whole number from 1 to 256, not '1.5'");
  EXPECT_EQ(error_of({"verify", "speedup", "a", "--corpus=x"}), "--corpus is only for codemod");
  EXPECT_EQ(error_of({"verify", "recipes/esm", "a", "--allow=x"}), "");
}

TEST(Overrides, ReplaceWholeListsAndAModelReplacesTheAgent) {
  const Options stored{.checks = {"a", "b"}, .no_rules = true, .agent = "agent", .restarts = 1};
  const Options merged =
      with_overrides(stored, {.checks = {"c"}, .no_rules = false, .model = "none", .prompt = "p.md"});
  const Options expected{
      .checks = {"c"}, .no_rules = false, .model = "none", .prompt = fs::absolute("p.md").string(), .restarts = 1};
  EXPECT_TRUE(merged == expected);
}

}  // namespace
}  // namespace regreen::app
