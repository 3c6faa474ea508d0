// Set-up that depends on state outside the database, or changes it.

#include "speedup/lending.h"

namespace regreen {
namespace {

const std::string kReaders = R"(
  context "with a reader" do
    let(:reader) { create(:reader) }

    it("is stored") { expect(reader).to be_persisted }
    it("is valid") { expect(reader).to be_valid }
  end
)";
const std::pair<std::string, std::string> kSharing = {"let(:reader)", "let_it_be(:reader)"};

// A way for hooks to put a fake in place of the courier.
struct Fake {
  std::string name;
  std::string definitions, is_faked, before, after;
};

std::ostream& operator<<(std::ostream& stream, const Fake& fake) { return stream << fake.name; }

const std::vector<Fake> kFakes = {
    {"AnAttribute", "Courier.singleton_class.attr_accessor :fake", "Courier.fake", "Courier.fake = true",
     "Courier.fake = false"},
    {"AGlobal", "", "$fake", "$fake = true", "$fake = nil"},
    {"AnEnvironmentVariable", "", "ENV['FAKE']", "ENV['FAKE'] = '1'", "ENV.delete('FAKE')"},
    {"AThreadLocal", "", "Thread.current[:fake]", "Thread.current[:fake] = true", "Thread.current[:fake] = nil"},
    {"AClassVariable", "Courier.mattr_accessor :fake", "Courier.fake", "Courier.fake = true", "Courier.fake = nil"},
    {"AClassAttribute", "ActiveRecord::Base.class_attribute :fake", "Reader.fake", "ActiveRecord::Base.fake = true",
     "ActiveRecord::Base.fake = nil"},
    {"ASetOfFeatures", "FEATURES = Set.new", "FEATURES.include?(:fake)", "FEATURES << :fake", "FEATURES.clear"},
    {"AStruct", "SETTINGS = Struct.new(:fake).new", "SETTINGS.fake", "SETTINGS.fake = true", "SETTINGS.fake = nil"},
    {"AMethod", "def Courier.fake = false", "Courier.fake", "Courier.define_singleton_method(:fake) { true }",
     "Courier.define_singleton_method(:fake) { false }"},
    {"AnUpdateOfTheEnvironment", "", "ENV['FAKE']", "ENV.update('FAKE' => '1')", "ENV.update('FAKE' => nil)"},
    {"ACounter", "$depth = 0", "$depth > 0", "$depth += 1", "$depth -= 1"},
    {"AVariableSetByName", "module Courier; @@fake = nil; def self.fake = @@fake; end", "Courier.fake",
     "Courier.class_variable_set(:@@fake, true)", "Courier.class_variable_set(:@@fake, nil)"},
    {"ALocalVariable", "fake = false", "fake", "fake = true", "fake = false"},
    {"AFile", "", "File.exist?('fake')", "File.write('fake', '')", "File.delete('fake')"},
};

class AFakeThatHooksPutInPlace : public ::testing::TestWithParam<Fake> {};

TEST_P(AFakeThatHooksPutInPlace, IsSeenBeforeTheRealClientIsCalled) {
  const Fake& fake = GetParam();
  const Lending project(kReaders, fmt::format(R"({}
Reader.after_create {{ Courier.send_for(self) unless {} }}
RSpec.configure do |config|
  config.before {{ {} }}
  config.after {{ {} }}
end
)",
                                              fake.definitions, fake.is_faked, fake.before, fake.after));
  const Ran ran = project.verify({kSharing});
  EXPECT_EQ(ran.outcome(), "rejected by trap") << ran;
  EXPECT_FALSE(is_file(project.outside() / "sent"));
}

INSTANTIATE_TEST_SUITE_P(, AFakeThatHooksPutInPlace, ::testing::ValuesIn(kFakes),
                         [](const auto& each) { return each.param.name; });

std::string reason_to_reject(const Lending& project, const std::string& let_it_be = kSharing.second) {
  const Ran ran = project.verify({{kSharing.first, let_it_be}});
  EXPECT_EQ(ran.status, 1) << ran;
  return ran.task()["reasons"].dump();
}

TEST(State, ASettingThatOnlyOtherFilesChange) {
  const Lending project(kReaders, R"(Courier.singleton_class.attr_accessor :strict
Courier.strict = false
Reader.validates :pin, presence: true, if: -> { Courier.strict }
RSpec.configure { |config| config.before { Courier.strict = false } }
)");
  EXPECT_THAT(
      reason_to_reject(project),
      HasSubstr("reads Courier @strict, which the hook at spec/spec_helper.rb:36 sets only as each example starts"));
}

TEST(State, AQueueThatTheExampleWorksOff) {
  const Lending project(
      replace_all(kReaders, "expect(reader).to be_valid", "reader; work_off; expect(reader.reload).not_to be_staff"),
      R"(JOBS = []
Reader.after_create { JOBS << -> { promote! if remote } }
def work_off = JOBS.each(&:call)
RSpec.configure { |config| config.after { JOBS.clear } }
)");
  EXPECT_THAT(reason_to_reject(project), HasSubstr("changes JOBS, which the example then reads"));
}

TEST(State, AFakeThatShowsThatNothingWasSent) {
  const Lending project(replace_all(kReaders, "expect(reader).to be_valid", "reader; expect(Courier.last).to be_nil"),
                        "Courier.singleton_class.attr_accessor :last\nRSpec.configure { |config| config.before { "
                        "Courier.last = nil } }\n");
  EXPECT_THAT(reason_to_reject(project), HasSubstr("reads Courier @last, which a hook resets"));
}

TEST(State, AnExpectationInAnAfterHook) {
  const Lending project(
      replace_all(kReaders, "    it(\"is valid", "    after { expect(LETTERS).to be_empty }\n    it(\"is valid"));
  EXPECT_THAT(reason_to_reject(project), HasSubstr("reads LETTERS, which a hook resets"));
}

TEST(State, AHookOfTheWholeGroupIsNotOvertaken) {
  const Lending project(
      replace_all(kReaders, "    it(\"is valid", "    before(:all) { $fake = true }\n    it(\"is valid"),
      "Reader.after_create { Courier.send_for(self) unless $fake }\n");
  EXPECT_THAT(reason_to_reject(project), HasSubstr("whose effects are not traced"));
  EXPECT_FALSE(is_file(project.outside() / "sent"));
}

TEST(State, ARecordIsNotStubbedWhereItsCallbacksAreUnderTest) {
  const Lending project(
      replace_all(kReaders, "expect(reader).to be_valid", "reader.card; expect(LETTERS).to be_empty"));
  EXPECT_THAT(project.verify({{"{ create(:reader) }", "{ build_stubbed(:reader) }"}}).out,
              HasSubstr("has a let that runs before the example reads LETTERS"));
}

TEST(State, AQueueThatNoExampleLooksAtIsNoObstacle) {
  const Lending project(kReaders, "Reader.after_create { LETTERS << name }\n");
  EXPECT_EQ(project.verify({kSharing}).outcome(), "accepted");
}

TEST(State, AnotherProcessCannotBeTraced) {
  const Lending project(kReaders, "Reader.after_create { system('true') }\n");
  EXPECT_THAT(reason_to_reject(project), HasSubstr("cannot be traced"));
}

TEST(State, WhenNothingIsSharedTheResultSaysWhy) {
  const Lending project(kReaders, "Shelf.after_create { system('true') }\n");
  const Ran ran = project.speed_up();
  EXPECT_EQ(ran.outcome(), "unchanged");
  EXPECT_THAT(ran.task()["evidence"].dump(), HasSubstr("let(:reader) of line 6, uses a socket or another process"));
}

TEST(Modifiers, ARefindWouldForgetThatAnAttributeWasCleared) {
  const Lending project(replace_all(kReaders, "expect(reader).to be_valid", "expect(reader.pin).to be_nil"),
                        "Reader.after_create { self.pin = nil }\n");
  EXPECT_THAT(reason_to_reject(project, "let_it_be(:reader, refind: true)"), HasSubstr("without its @pin"));
}

TEST(Modifiers, AReloadWouldHideAStaleAssociation) {
  const Lending project(R"(  let(:reader) { create(:shelf).tap { |shelf| shelf.readers.load } }

  it("starts empty") { expect(reader.readers).to be_empty }
  it("grows") { reader.readers.create!; expect(reader.readers.size).to eq(1) }
)");
  EXPECT_THAT(reason_to_reject(project, "let_it_be(:reader, reload: true)"), HasSubstr("go stale"));
}

// No trap knows of `previously_new_record?`, which a refind resets.
class OnlyMutantsShowALoss : public ::testing::Test {
 protected:
  OnlyMutantsShowALoss() {
    project_.write("lib/badges.rb", "Reader.define_method(:badge_due?) { previously_new_record? && staff }\n");
    project_.commit();
  }

  Lending project_{R"(  let(:reader) { create(:reader) }

  it("is stored") { expect(reader).to be_persisted }
  it("is valid") { expect(reader).to be_valid }
  it("has an initial") { expect(reader.initial).to eq("R") }
  it("gets no badge") { expect(reader).not_to be_badge_due }
)",
                   "require 'badges'\n"};
};

TEST_F(OnlyMutantsShowALoss, TheJudgeRejectsIt) {
  EXPECT_THAT(reason_to_reject(project_, "let_it_be(:reader, refind: true)"),
              AllOf(HasSubstr("\"parity\""), HasSubstr("previously_new_record? || staff")));
}

TEST_F(OnlyMutantsShowALoss, TheRulesShareLess) {
  ASSERT_EQ(project_.speed_up().outcome(), "accepted");
  project_.write("lib/badges.rb", replace_all(project_.read("lib/badges.rb"), " && staff", ""));
  EXPECT_FALSE(project_.passes());
}

TEST(Mutants, DoNotReachWhatTheSpecAvoids) {
  const Lending project(kReaders);
  const Ran ran = project.speed_up();
  EXPECT_GT(ran.task()["figures"]["mutants_killed"], 0) << ran;
  EXPECT_FALSE(is_file(project.outside() / "sent"));
}

const std::string kWithFixtures = R"(require "rails"
require "action_controller/railtie"
require "rspec/rails"
RSpec.configure { |config| config.fixture_path = "spec/fixtures" }
)";

TEST(Fixtures, AreNotLoadedWithinSharedSetUp) {
  const Lending project(replace_all(kReaders, "    let(:reader)", "    fixtures :shelves\n    let(:reader)"),
                        kWithFixtures);
  project.write("spec/fixtures/shelves.yml", "poems:\n  name: Poems\n");
  project.commit();
  EXPECT_THAT(project.speed_up().task()["evidence"].dump(), HasSubstr("is in a group with fixtures"));
  EXPECT_THAT(reason_to_reject(project), HasSubstr("loads fixtures within before_all's transaction"));
}

TEST(Fixtures, OtherSpecsFindThemOnAFreshDatabase) {
  const std::string poems =
      "  context \"with poems\" do\n    fixtures :shelves\n    it { expect(shelves(:poems).name).to eq(\"Poems\") }\n  "
      "end\n";
  const Lending project(kReaders + poems, kWithFixtures);
  project.write("spec/fixtures/shelves.yml", "poems:\n  name: Poems\n");
  project.write("spec/poems_spec.rb", spec_with(poems));
  project.commit();
  const Ran ran = project.speed_up();
  EXPECT_EQ(ran.outcome(), "accepted") << ran;
  EXPECT_THAT(ran.task()["evidence"].dump(), HasSubstr("without earlier runs' fixtures, with 1 more spec"));
}

}  // namespace
}  // namespace regreen
