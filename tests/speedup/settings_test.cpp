// The remedies among a suite's settings.

#include "speedup/lending.h"

namespace regreen {
namespace {

using ::testing::Not;

constexpr const char* kHelper = "spec/spec_helper.rb";

// No set-up is repeated, so only the settings can change.
const std::string kExamples = R"(  3.times { it("is stored") { expect(Shelf.create!(name: "Maps")).to be_persisted } }
)";

const std::string kSlowPasswords = "require 'bcrypt'\nShelf.before_create { BCrypt::Password.create(name) }\n";

const std::string kSlowLog = R"(LOG = StringIO.new
def LOG.write(*) = super.tap { IO.select(nil, nil, nil, 0.05) }
ActiveRecord::Base.logger = Logger.new(LOG)
)";

Ran speed_up_all(const Lending& project) { return project.speed_up({"spec", "--model", "none"}); }

TEST(Settings, TheProfileRanksRemediesAndChangesNothing) {
  const Lending project(kExamples + "  it(\"waits\") { sleep 3 }\n", kSlowPasswords);
  const Json remedies = project.speed_up({"spec", "--profile"}).json().at("remedies");
  ASSERT_EQ(remedies.size(), 2) << remedies;
  EXPECT_EQ(remedies[0]["what"], "take out the sleep at spec/loan_spec.rb:5");
  EXPECT_EQ(remedies[1]["id"], "password-hashing");
  EXPECT_EQ(remedies[1]["is_setting"], true);
  EXPECT_EQ(project.shell("git status --porcelain --ignored"), "");
}

TEST(Settings, AreATaskOfTheirOwnForAFolder) {
  const Lending project(kExamples, kSlowPasswords + kSlowLog);
  EXPECT_EQ(project.speed_up().json()["tasks"].size(), 1);
  const Ran ran = speed_up_all(project);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(ran.task()["files"], Json({kHelper}));
  EXPECT_THAT(project.read(kHelper), AllOf(HasSubstr("BCrypt::Engine::MIN_COST"), HasSubstr("logger.level = :error")));
  EXPECT_TRUE(project.passes());
  EXPECT_THAT(regreen(project, {"report"}).out, HasSubstr("This saves about"));
  // As `resume` names it.
  EXPECT_EQ(project.speed_up({kHelper, "--model", "none"}).outcome(), "unchanged");
}

TEST(Settings, LoggingStaysOnForAnExampleThatReadsTheLog) {
  const Lending project(
      kExamples + "  it(\"logs no secret\") { expect(LOG.string.include?(\"secret\")).to be(false) }\n", kSlowLog);
  const Ran ran = speed_up_all(project);
  EXPECT_THAT(ran.task()["reasons"].dump(), HasSubstr("An example reads the log")) << ran;
  EXPECT_EQ(project.shell("git status --porcelain"), "");
}

TEST(Settings, JobsStayInlineWhileSpecsRunTheirCode) {
  const Lending project(kExamples + "  it { expect(Dusting.perform_now).to be >= 0 }\n", R"(require "active_job"
require "dusting"
ActiveJob::Base.logger = nil
ActiveJob::Base.queue_adapter = :inline
)");
  project.write("lib/dusting.rb",
                "class Dusting < ActiveJob::Base\n  def perform\n    sleep 0.3\n  end\nend\nShelf.after_create { "
                "Dusting.perform_later }\n");
  project.commit();
  const Ran ran = speed_up_all(project);
  EXPECT_THAT(ran.task()["reasons"].dump(), HasSubstr("no longer runs lib/dusting.rb:2")) << ran;
  EXPECT_EQ(ran.status, 0);
}

const std::string kTruncation = R"(require "database_cleaner"
require "database_cleaner/active_record/truncation"
DatabaseCleaner::ActiveRecord::Truncation.prepend(Module.new { def clean = IO.select(nil, nil, nil, 0.3) })
RSpec.configure do |config|
  config.before { DatabaseCleaner.strategy = :truncation }
  config.before(:each, js: true) { DatabaseCleaner.strategy = :deletion }
  config.before do |example|
    next unless example.metadata[:slow]

    DatabaseCleaner.strategy = :deletion
  end
  config.before { DatabaseCleaner.start }
  config.after { DatabaseCleaner.clean }
end
)";

TEST(Settings, TruncationStaysWhereAGroupCommitsRows) {
  const Lending project("  before(:all) { Reader.create! }\n" + kExamples, kTruncation);
  EXPECT_THAT(speed_up_all(project).task()["reasons"].dump(), HasSubstr("commits rows outside its examples"));
}

TEST(Settings, TruncationGivesWayToTransactionsExceptWhereMetadataAsksForIt) {
  const Lending project(kExamples, kTruncation);
  const Ran ran = speed_up_all(project);
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(project.read(kHelper),
              AllOf(HasSubstr(":transaction"), HasSubstr("{ DatabaseCleaner.strategy = :deletion }"),
                    HasSubstr("= :deletion\n"), Not(HasSubstr(":truncation"))));
}

TEST(Settings, CoverageIsLeftToCi) {
  const Lending project(kExamples, "require 'simplecov'\nSimpleCov.start do\n  at_exit { sleep 3 }\nend\n");
  const Ran ran = regreen(project, {"speedup", "spec", "--model", "none", "--json", "--expose", project.outside()},
                          {{"OUTSIDE", project.outside()}, {"PGPORT", std::nullopt}, {"CI", std::nullopt}});
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(
      project.read(kHelper),
      HasSubstr("if ENV[\"CI\"] || ENV[\"COVERAGE\"]\n  SimpleCov.start do\n    at_exit { sleep 3 }\n  end\nend\n"));
}

}  // namespace
}  // namespace regreen
