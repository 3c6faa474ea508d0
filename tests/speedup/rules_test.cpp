// The rules together with the judge. What their first plan writes is tested under tests/rules.

#include "rules/rule_case.h"
#include "speedup/lending.h"

namespace regreen {
namespace {

void write_case(const Lending& project, const RuleCase& rule_case) {
  project.write(kSpec, rule_case.before("").at(rule_case.target("")));
  project.commit();
}

std::string spec_after(const RuleCase& rule_case) { return rule_case.after("").at(rule_case.target("")); }

TEST(Rules, TheJudgeAcceptsAPlanWithEveryKindOfEditAfterOneMoreBootForMutants) {
  const RuleCase rule_case("speedup", "share_in_several_groups_at_once");
  const Lending project("");
  write_case(project, rule_case);
  project.write("spec/spec_helper.rb",
                project.read("spec/spec_helper.rb") +
                    R"(File.write("#{ENV["OUTSIDE"]}/probes", "boot\n", mode: "a") if defined?(RegreenSpeedup))");
  const Ran ran = project.speed_up();
  ASSERT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_EQ(project.read(kSpec), spec_after(rule_case));
  EXPECT_EQ(ran.task()["figures"]["creates_before"], 16);
  EXPECT_EQ(ran.task()["figures"]["creates_after"], 7);
  EXPECT_EQ(must(read_file(project.outside() / "probes")), "boot\nboot\n");
}

TEST(Rules, LeaveEachTrappedExampleAsStrongAsItWas) {
  const Lending project(routine() + R"(
  context "with a reader" do
    let(:reader) { create(:reader, shelf: shelf, staff: true) }

    it("is staff") { expect(reader).to be_staff }
    it("has a shelf") { expect(reader.shelf_id).to eq(shelf.id) }

    context "being made" do
      it("sends nothing") { expect { reader }.not_to change { LETTERS.size } }
    end

    context "in the past" do
      before { travel_to Time.utc(2010) }

      it("is not idle") { reader; expect(Reader.idle).to be_empty }
    end

    context "beside another" do
      it("can be promoted") { create(:reader).promote!; expect(Reader.where(staff: true)).to exist }
    end
  end

  context "with a pin" do
    let(:holder) { create(:reader, pin: "x7") }

    it("has it on the card") { expect(holder.card).to eq(holder.pin) }
    it("has an initial") { expect(holder.initial).to eq("R") }
  end
)");
  const Ran ran = project.speed_up();
  ASSERT_THAT(ran.outcome(), ::testing::StartsWith("accepted")) << ran;
  EXPECT_THAT(project.read(kSpec), HasSubstr("let_it_be(:shelf)"));
  EXPECT_TRUE(project.catches("welcomed? = false", "welcomed? = true"));
  EXPECT_TRUE(project.catches("Time.utc(2001)", "Time.utc(2011)"));
  EXPECT_TRUE(project.catches("promote! = update!(staff: true)", "promote! = true"));
  EXPECT_TRUE(project.catches("card = pin", "card = nil"));
}

TEST(Rules, TheJudgeAcceptsALetRestoredWhereItsDependencyIsOverridden) {
  const RuleCase rule_case("speedup", "restore_a_let_whose_dependency_is_overridden");
  const Lending project("");
  write_case(project, rule_case);
  ASSERT_EQ(project.speed_up().outcome(), "accepted");
  EXPECT_EQ(project.read(kSpec), spec_after(rule_case));
}

const std::string kStubbed = routine() + R"(
  context "far away" do
    before { allow(Courier).to receive(:send_for) }
    let!(:reader) { create(:reader, remote: true) }

    it("is remote") { expect(reader).to be_remote }
    it("has a name") { expect(reader.name).to be_present }
  end
)";

TEST(Rules, NeverRunSetUpAheadOfItsStub) {
  const Lending project(kStubbed);
  ASSERT_EQ(project.speed_up().outcome(), "accepted");
  EXPECT_THAT(project.read(kSpec), HasSubstr("let!(:reader)"));
  project.shell("git checkout -q .");
  EXPECT_EQ(project.verify({{"let!(:reader)", "let_it_be(:reader)"}}).outcome(), "rejected by trap");
  EXPECT_FALSE(is_file(project.outside() / "sent"));
}

TEST(Rules, LeaveNoRowsInASecondDatabase) {
  const Lending project(routine() + R"(
  context "with a badge" do
    let(:badge) { Badge.create!(code: "one") }

    it("has a code") { expect(badge.code).to eq("one") }
    it("is stored") { expect(badge).to be_persisted }
  end
)",
                        R"(class Badge < ActiveRecord::Base
  establish_connection(adapter: "sqlite3", database: "#{ENV["OUTSIDE"]}/badges.sqlite3")
  connection.create_table(:badges, if_not_exists: true) { |t| t.string :code, index: { unique: true } } unless table_exists?
end
RSpec.configure do |config|
  config.before { Badge.connection.begin_transaction(joinable: false) }
  config.after { Badge.connection.rollback_transaction }
end
)");
  EXPECT_EQ(project.verify({{"let(:badge)", "let_it_be(:badge)"}}).outcome(), "rejected by leftovers");
  project.shell("git checkout -q .");
  ASSERT_EQ(project.speed_up().outcome(), "accepted");
  EXPECT_THAT(project.read(kSpec), HasSubstr("let(:badge)"));
  EXPECT_TRUE(project.passes());
}

TEST(Rules, FollowSharedExamplesInOtherFilesAndKeepHowTheFileIsSaved) {
  const std::string shared = R"(RSpec.shared_examples "quiet" do
  it("sends nothing") { reader; expect(LETTERS).to be_empty }
  it("has a name") { expect(reader.name).to be_present }
end
)";
  const Lending project(routine() + R"(
  context "with a reader" do
    let(:reader) { create(:reader) }

    it_behaves_like "quiet"
  end
)",
                        "require_relative \"shared\"\n");
  project.write("spec/shared.rb", shared);
  project.write(kSpec, "\xEF\xBB\xBF" + replace_all(project.read(kSpec), "\n", "\r\n"));
  const Ran ran = project.speed_up();
  ASSERT_THAT(ran.outcome(), ::testing::StartsWith("accepted")) << ran;
  EXPECT_THAT(project.read(kSpec),
              AllOf(::testing::StartsWith("\xEF\xBB\xBF"), HasSubstr("let_it_be\"\r\n"), HasSubstr("let(:reader)")));
  EXPECT_EQ(project.read("spec/shared.rb"), shared);
}

}  // namespace
}  // namespace regreen
