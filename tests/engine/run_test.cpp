// The engine, with a recipe whose rules and checks are a few lines here.

#include "engine/run.h"

#include "propose/once.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

// Its rule writes the file in capitals. Its check goes by the file's first word.
class Shouting final : public Job {
 public:
  explicit Shouting(TaskContext& task) : task_(task), path_(task.task().files.front()) {}

  Result<Verdict> prepare() override {
    text_ = TRY(task_.pin(path_)).value_or("");
    if (text_.starts_with("throws")) throw std::runtime_error("thrown");
    if (text_.starts_with("DONE")) return Verdict();
    return Verdict{.remaining = {{"quiet", "It is not in capitals."}}};
  }

  Checks checks() override {
    const auto run = [this](CheckContext&) {
      if (text_.starts_with("wrong")) return failed_if({{"wrong", "It is wrong."}});
      if (text_.starts_with("doubtful")) return CheckResult{CheckOutcome::review, {{"doubt", "Is it right?"}}};
      CheckResult result =
          text_.starts_with("partly") ? unfinished_if({{"quiet", "Some is left."}}) : passed({"it is right"});
      result.score = 1;
      return result;
    };
    return checks_for({}, {{.id = "own", .run = run}});
  }

  std::unique_ptr<Proposer> rules() override {
    std::string loud = text_;
    std::ranges::transform(loud, loud.begin(), [](unsigned char letter) { return std::toupper(letter); });
    return propose_once([=, this] { return Result<std::optional<ChangeSet>>(ChangeSet{{path_, {text_, loud}}}); },
                        [] { return Finding{"rules"}; });
  }

  PromptSpec prompt_spec() override { return {Draft(task_.project(), {}, {})}; }

 private:
  TaskContext& task_;
  std::string path_, text_;
};

class Engine : public ::testing::Test {
 protected:
  // Gives each task's status, by its target.
  std::map<std::string, Status> run(const Strings& paths, const std::optional<std::string>& revision = {},
                                    const Checkpoints& checkpoints = {}) {
    const Project project = must(Project::find(sandbox.root()));
    recipe.find_tasks = [&](const auto&) {
      std::vector<Task> tasks;
      for (const auto& path : paths) tasks.push_back({path, {path}, {.targets = {path}}});
      return tasks;
    };
    recipe.start = [](TaskContext& task) { return std::make_unique<Shouting>(task); };
    const Recipe planned = must(with_tasks(recipe, project, revision));
    std::map<std::string, Status> statuses;
    const auto listen = [&](const Entry& entry) {
      if (const auto* end = std::get_if<TaskEnded>(&entry.event))
        statuses[entry.target] = (ended[entry.target] = *end).status;
    };
    run_id = must(journal->start_run());
    options.workspace.runs_model_code = false;
    must(regreen::Run(project, *journal, run_id, planned, options, listen).execute(checkpoints));
    return statuses;
  }

  Sandbox sandbox{{{"a", "fine"},
                   {"b", "fine too"},
                   {"done", "DONE"},
                   {"wrong", "wrong"},
                   {"doubtful", "doubtful"},
                   {"partly", "partly"},
                   {"throws", "throws"}}};
  std::unique_ptr<Journal> journal = must(Journal::open(sandbox.root() / ".regreen"));
  Recipe recipe{.name = "shout"};
  RunOptions options;
  std::string run_id;
  std::map<std::string, TaskEnded> ended;
};

using Statuses = std::map<std::string, Status>;

TEST_F(Engine, LandsOnlyWhatIsAccepted) {
  options.jobs = 3;
  EXPECT_EQ(run({"a", "done", "wrong", "doubtful", "partly", "throws"}), (Statuses{{"a", Status::accepted},
                                                                                   {"done", Status::unchanged},
                                                                                   {"wrong", Status::rejected},
                                                                                   {"doubtful", Status::review},
                                                                                   {"partly", Status::rejected},
                                                                                   {"throws", Status::error}}));
  EXPECT_EQ(sandbox.read("a"), "FINE");
  for (const char* path : {"wrong", "doubtful", "partly", "throws"}) EXPECT_EQ(sandbox.read(path), path);
}

TEST_F(Engine, KeepsAChangeUnderReviewAsAPatchWithItsQuestions) {
  run({"doubtful"});
  EXPECT_EQ(ended["doubtful"].reasons.at(0).message, "Is it right?");
  EXPECT_THAT(sandbox.read(ended["doubtful"].patch), HasSubstr("+DOUBTFUL"));
}

TEST_F(Engine, LandsAPartWhereTheRecipeSaysSo) {
  recipe.with_work_left = Status::partial;
  EXPECT_EQ(run({"partly"}), (Statuses{{"partly", Status::partial}}));
  EXPECT_EQ(sandbox.read("partly"), "PARTLY");
}

TEST_F(Engine, ADryRunLandsNothing) {
  options.dry_run = true;
  EXPECT_EQ(run({"a"}), (Statuses{{"a", Status::accepted}}));
  EXPECT_EQ(sandbox.read("a"), "fine");
}

TEST_F(Engine, OfTwoChangesThatFailTogetherTheLaterIsRejected) {
  recipe.batch_size = Recipe::kAllChanges;
  recipe.criteria.user_checks = {"grep -q fine a b"};
  EXPECT_EQ(run({"a", "b"}), (Statuses{{"a", Status::accepted}, {"b", Status::rejected}}));
  EXPECT_EQ(ended["b"].reasons.at(0).check, "together");
  EXPECT_EQ(sandbox.read("b"), "fine too");
}

TEST_F(Engine, VerifyJudgesTheUsersDiffByTheSameChecks) {
  sandbox.commit();
  sandbox.write("a", "mine");
  sandbox.write("wrong", "mine");
  EXPECT_EQ(run({"a", "wrong"}, "HEAD"), (Statuses{{"a", Status::accepted}, {"wrong", Status::rejected}}));
  EXPECT_EQ(ended["a"].by, "user");
  EXPECT_EQ(sandbox.read("a"), "mine");
}

TEST_F(Engine, AResumedRunLandsAPendingChangeWithoutSearchingAgain) {
  const PendingChange pending{{.status = Status::accepted, .by = "model"}, {{"wrong", {"wrong", "from before"}}}};
  EXPECT_EQ(run({"wrong"}, {}, {{"wrong", {.pending = pending}}}), (Statuses{{"wrong", Status::accepted}}));
  EXPECT_EQ(sandbox.read("wrong"), "from before");
}

TEST_F(Engine, AChangeToAFileThatHasMovedOnIsAConflict) {
  const PendingChange pending{{.status = Status::accepted}, {{"a", {"older", "OLDER"}}}};
  EXPECT_EQ(run({"a"}, {}, {{"a", {.pending = pending}}}), (Statuses{{"a", Status::conflict}}));
  EXPECT_EQ(sandbox.read("a"), "fine");
}

TEST_F(Engine, OnlyErrorsGoOnAfterAResumeUnlessFailuresAreRetried) {
  run({"a", "wrong", "doubtful", "throws"});
  const auto open_tasks = [&](bool retry) {
    Strings targets;
    for (const auto& [target, checkpoint] : must(resumption_of(*journal, run_id, retry)).checkpoints) {
      if (!checkpoint.ended) targets.push_back(target);
    }
    return targets;
  };
  EXPECT_THAT(open_tasks(false), ElementsAre("throws"));
  EXPECT_THAT(open_tasks(true), ElementsAre("doubtful", "throws", "wrong"));
}

}  // namespace
}  // namespace regreen
