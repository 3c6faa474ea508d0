// Tasks that make the very same edit to a file.

#include "engine/run.h"
#include "propose/once.h"
#include "support/sandbox.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

// Its rule rewrites the task's file, and that implies a new file of helpers.
class UsingHelpers final : public Job {
 public:
  explicit UsingHelpers(TaskContext& task) : task_(task), path_(task.task().files.front()) {}

  Result<Verdict> prepare() override {
    text_ = TRY(task_.pin(path_)).value_or("");
    helpers_ = TRY(task_.project().read("helpers", {}));
    return Verdict{.remaining = {{"own", "It is old."}}};
  }

  Checks checks() override {
    const auto run = [this](CheckContext&) {
      return review_if(path_ == "doubtful" ? Findings{{"own", "Is it?"}} : Findings());
    };
    return {{.id = "own", .run = run}};
  }

  Result<ChangeSet> with_implied_edits(ChangeSet change) override {
    if (!helpers_) change["helpers"] = {std::nullopt, "shared\n"};
    return change;
  }

  std::unique_ptr<Proposer> rules() override {
    return propose_once([this] { return Result<std::optional<ChangeSet>>(ChangeSet{{path_, {text_, "new\n"}}}); },
                        [] { return Finding{"rules"}; });
  }

  PromptSpec prompt_spec() override { return {Draft(task_.project(), {}, {})}; }

 private:
  TaskContext& task_;
  std::string path_, text_;
  Content helpers_;
};

class SharedEdits : public ::testing::Test {
 protected:
  void run(const Strings& paths, std::size_t batch_size) {
    Recipe recipe{.start = [](TaskContext& task) { return std::make_unique<UsingHelpers>(task); },
                  .batch_size = batch_size,
                  .tasks_share_files = true};
    for (const auto& path : paths) recipe.tasks.push_back({path, {path}, {.targets = {path}}});
    const auto listen = [&](const Entry& entry) {
      verdicts += std::holds_alternative<Judged>(entry.event) ? 1 : 0;
      if (const auto* end = std::get_if<TaskEnded>(&entry.event)) ended[entry.target] = *end;
    };
    options.workspace.runs_model_code = false;
    must(regreen::Run(project, *journal, run_id, recipe, options, listen).execute({}));
  }

  Sandbox sandbox{{{"a", "old\n"}, {"b", "old\n"}, {"c", "old\n"}, {"doubtful", "old\n"}}};
  Project project = must(Project::find(sandbox.root()));
  std::unique_ptr<Journal> journal = must(Journal::open(sandbox.root() / ".regreen"));
  std::string run_id = must(journal->start_run());
  RunOptions options;
  std::map<std::string, TaskEnded> ended;
  int verdicts = 0;
};

TEST_F(SharedEdits, LandOnceWithoutASecondVerdict) {
  run({"a", "b", "c"}, 25);
  EXPECT_EQ(verdicts, 3);
  for (const auto& [target, result] : ended) EXPECT_TRUE(result.landed) << target;
  EXPECT_EQ(sandbox.read("helpers"), "shared\n");
  EXPECT_THAT(ended["b"].diff, Not(HasSubstr("helpers")));

  EXPECT_THAT(must(undo(project, *journal, run_id)).restored, ElementsAre("c", "b", "a", "helpers"));
  EXPECT_FALSE(sandbox.has("helpers"));
}

TEST_F(SharedEdits, StayAfterUndoWhileAChangeThatNeedsThemStays) {
  run({"a", "b", "c"}, 2);  // c starts once the helpers are there
  sandbox.write("c", "edited\n");
  EXPECT_THAT(must(undo(project, *journal, run_id)).restored, ElementsAre("b", "a"));
  EXPECT_TRUE(sandbox.has("helpers"));

  sandbox.write("c", "new\n");
  EXPECT_THAT(must(undo(project, *journal, run_id)).restored, ElementsAre("c", "helpers"));
}

TEST_F(SharedEdits, ThePatchesOfADryRunApplyTogether) {
  options.dry_run = true;
  run({"a", "b"}, 25);
  EXPECT_THAT(ended["a"].caveats, IsEmpty());
  EXPECT_THAT(ended["b"].caveats, ElementsAre(HasSubstr("another task's patch: a")));
  sandbox.shell(fmt::format("git apply {} {}", ended["b"].patch, ended["a"].patch));
  EXPECT_EQ(sandbox.read("b") + sandbox.read("helpers"), "new\nshared\n");
}

TEST_F(SharedEdits, APatchUnderReviewAppliesAfterTheyHaveLanded) {
  run({"doubtful", "a"}, 25);
  ASSERT_EQ(ended["doubtful"].status, Status::review);
  sandbox.shell("git apply " + ended["doubtful"].patch);
  EXPECT_EQ(sandbox.read("doubtful"), "new\n");
}

}  // namespace
}  // namespace regreen
