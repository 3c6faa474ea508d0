#include "base/shell.h"
#include "speedup/lending.h"

namespace regreen {
namespace {

// Nothing may be asked of it.
Strings with_model(const Lending& project, Strings arguments) {
  append(arguments, replaying(project, {says("unasked")}));
  return arguments;
}

void expect_refusal(const Ran& ran, const std::string& words) {
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr(words));
  EXPECT_EQ(ran.requests(), 0);
}

TEST(Refusals, NameASpecThatIsRed) {
  const Lending project(routine() + "  it(\"is wrong\") { expect(1).to eq(2) }\n");
  expect_refusal(project.speed_up(with_model(project, {kSpec})), "is red before any change");
}

TEST(Refusals, NameASpecThatDependsOnItsOrder) {
  const Lending project(routine() + "  it(\"sets\") { $seen = true }\n  it(\"needs\") { expect($seen).to be(true) }\n");
  expect_refusal(project.speed_up(with_model(project, {kSpec})), "flaky or depends on the order");
}

TEST(Refusals, NameAMissingGem) {
  const Lending project(routine());
  project.write("Gemfile", "gem 'rspec'\ngem 'activerecord'\ngem 'factory_bot'\ngem 'sqlite3'\n");
  project.shell("bundle lock --local");
  expect_refusal(project.speed_up(with_model(project, {kSpec})), "bundle add test-prof");
}

TEST(Refusals, NameTruncation) {
  const Lending project(routine(), "require 'database_cleaner'\nDatabaseCleaner.strategy = :truncation\n");
  std::string helper =
      replace_all(project.read("spec/spec_helper.rb"),
                  "ActiveRecord::Base.connection.begin_transaction(joinable: false)", "DatabaseCleaner.start");
  project.write("spec/spec_helper.rb",
                replace_all(helper, "ActiveRecord::Base.connection.rollback_transaction", "DatabaseCleaner.clean"));
  expect_refusal(project.speed_up(with_model(project, {kSpec})), "DatabaseCleaner.strategy = :transaction");
}

TEST(Refusals, NameASharedContextThatCannotBeRead) {
  const Lending project(routine() + "  include_context \"a reader\"\n", "require_relative 'shared'\n");
  project.write("spec/shared.rb",
                "RSpec.shared_context(\"a reader\") { let!(:reader) { create(:reader) } }\n__END__\n");
  fs::resize_file(project.root() / "spec/shared.rb", 17 << 20);
  EXPECT_THAT(project.speed_up().task()["reasons"].dump(), HasSubstr("shared.rb is over the limit"));
}

TEST(Profile, RanksAFolderAndChangesNothing) {
  const Lending project(routine(2));
  project.write("spec/slow_spec.rb",
                spec_with(replace_all(routine(4), "create(:shelf)", "create(:shelf).tap { sleep 0.5 }")));
  project.commit();
  const Json files = project.speed_up({"spec", "--profile"}).json().at("files");
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[0]["target"], "spec/slow_spec.rb");
  const Json& let = files[0]["setup"][0];
  EXPECT_EQ(let["what"], "let(:shelf)");
  EXPECT_EQ(let["uses"], 4);
  EXPECT_EQ(let["cost"]["inserts"], 4);
  EXPECT_EQ(let["repeated"]["sql"], 3);
  EXPECT_EQ(project.shell("git status --porcelain --ignored"), "");
}

TEST(Profile, AFolderPassesOverASpecWithLittleOfTheGain) {
  const Lending project(routine(2));
  project.write("spec/slow_spec.rb",
                spec_with("  let(:shelf) { create(:shelf).tap { sleep 0.5 } }\n  it { expect(shelf).to be_valid }\n  "
                          "it { expect(shelf).to be_persisted }\n"));
  project.commit();
  EXPECT_THAT(project.speed_up({"spec", "--model", "none"}).out, HasSubstr("too little beside the other specs"));
  EXPECT_EQ(project.shell("git status --porcelain"), " M spec/slow_spec.rb\n");
}

TEST(Rubocop, CorrectsTheRulesAndRejectsANewOffense) {
  const Lending project(routine() + "  it(\"renames\") { expect(shelf.update(name: \"Poems\")).to be(true) }\n");
  project.write(".rubocop.yml",
                "AllCops:\n  DisabledByDefault: true\nStyle/HashSyntax:\n  EnforcedStyle: hash_rockets\n");
  project.write(kSpec, replace_all(project.read(kSpec), "name: ", ":name => "));
  project.commit();
  EXPECT_EQ(project.verify({{"let(:shelf)", "let_it_be(:shelf, reload: true)"}}).outcome(), "rejected by rubocop");
  project.shell("git checkout -q .");
  ASSERT_EQ(project.speed_up().outcome(), "accepted");
  EXPECT_THAT(project.read(kSpec), HasSubstr("let_it_be(:shelf, :reload => true)"));
}

TEST(Booting, FallsBackWhereTheDatabaseDoesNotSurviveAFork) {
  const Lending project(routine());
  project.write("spec/spec_helper.rb", replace_all(project.read("spec/spec_helper.rb"), "test.sqlite3", ":memory:"));
  const Ran ran = project.speed_up();
  EXPECT_EQ(ran.outcome(), "accepted");
  EXPECT_THAT(ran.out, HasSubstr("booted for each run"));
}

TEST(Model, GetsTheFiguresFirstAndAfterEachAttempt) {
  const Lending project(routine() + "  it(\"renames\") { expect(shelf.update(name: \"Poems\")).to be(true) }\n",
                        "require 'test_prof/recipes/rspec/let_it_be'\n");
  const auto attempt = [&](const std::string& let) {
    return says("Thought: share.\nAction: run_rspec\n" + replace_all(project.read(kSpec), "let(:shelf)", let) +
                "__END__\nPAUSE");
  };
  project.write("../prompt.txt", "Gain 50%%.\n%{example_git_diff}\n%{initial_output}");
  Strings arguments = {kSpec, "--no-rules", "--protocol", "text", "--prompt", "../prompt.txt"};
  append(arguments, replaying(project, {says("Action: run_factory_prof\nPAUSE"), attempt("let_it_be(:shelf)"),
                                        attempt("let_it_be(:shelf, reload: true)")}));
  ASSERT_EQ(project.speed_up(arguments).outcome(), "accepted");
  EXPECT_THAT(requests_sent(project),
              ElementsAre(AllOf(HasSubstr("FactoryProf: 7 creates"), HasSubstr("RSpecDissect")),
                          HasSubstr("FactoryProf: 7 creates"),
                          AllOf(HasSubstr("Give it reload: true"), HasSubstr("FactoryProf: 1 create\n"))));
  EXPECT_THAT(regreen(project, {"show"}).out,
              AllOf(HasSubstr("Gain 50%.\n-  let(:library)"), HasSubstr("An example exchange")));
}

TEST(Jobs, TakeTurnsAtADatabaseThatIsNotNumbered) {
  const Lending project(routine(3));
  project.write("spec/other_spec.rb", project.read(kSpec));
  project.write("spec/spec_helper.rb",
                replace_all(project.read("spec/spec_helper.rb"), "#{ENV[\"TEST_ENV_NUMBER\"]}", "") +
                    R"(File.write("#{ENV["OUTSIDE"]}/numbers", ENV["TEST_ENV_NUMBER"].to_s, mode: "a"))");
  const Ran ran = project.speed_up({"spec", "--model", "none", "--jobs", "2", "--test-jobs", "2"});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(ran.err, HasSubstr("Tests run one at a time: the specs would share one database"));
  EXPECT_EQ(must(read_file(project.outside() / "numbers")), "");
}

TEST(Jobs, EachHaveTheirOwnPostgresDatabase) {
  const Lending project(routine() + R"(
  context "with staff" do
    let(:reader) { create(:reader, staff: true) }

    it("is one") { expect(reader).to be_staff }
    it("has a name") { expect(reader.name).to be_present }
    it("can be joined") { create(:reader).promote!; expect(Reader.where(staff: true)).to exist }
  end
)");
  project.write("spec/other_spec.rb", spec_with(routine()));
  const Command command = regreen_command(project, {"speedup", "spec", "--model", "none", "--jobs", "2", "--test-jobs",
                                                    "2", "--expose", project.outside()});
  project.write(
      "../script",
      fmt::format("createdb lending && createdb lending2 || exit\nOUTSIDE={} {} >../out\n"
                  "for name in lending lending2; do psql -Atc 'SELECT count(*) FROM shelves' $name; done >../rows\n",
                  project.outside().string(), shell_command(command.arguments)));
  project.shell("pg_virtualenv -t sh ../script");
  EXPECT_THAT(project.read("../out"), HasSubstr("3 files: 2 accepted"));
  EXPECT_EQ(project.read("../rows"), "0\n0\n");
  EXPECT_THAT(project.read(kSpec), AllOf(HasSubstr("let_it_be(:shelf)"), HasSubstr("let(:reader)")));
}

}  // namespace
}  // namespace regreen
