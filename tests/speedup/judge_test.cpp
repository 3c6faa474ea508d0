#include "speedup/lending.h"

namespace regreen {
namespace {

using Replacements = std::vector<std::pair<std::string, std::string>>;

struct Change {
  std::string name;
  std::string group;
  Replacements replacements;  // beside sharing the shelf
  std::string outcome;
};

std::ostream& operator<<(std::ostream& stream, const Change& change) { return stream << change.name; }

const std::string kStaff = R"(    let(:reader) { create(:reader, shelf: shelf, staff: true) }
    it("is staff") { expect(reader).to be_staff }
)";
const std::pair<std::string, std::string> kShared = {"let(:reader)", "let_it_be(:reader, refind: true)"};

const std::vector<Change> kChanges = {
    {"NestingUnnamedExamplesDeeper",
     kStaff + "    it { expect(SecureRandom.hex).not_to eq(Object.new) }\n    it { expect(SecureRandom.hex).not_to "
              "eq(Object.new) }\n",
     {kShared,
      {"context \"here\" do", "context \"here\" do\n  context \"within\" do"},
      {"  end\nend", "  end\n  end\nend"}},
     "accepted"},
    {"GivingAFactoryASharedRecord",
     "    let(:guest) { create(:reader) }\n    it(\"is no staff\") { expect(guest).not_to be_staff }\n",
     {{"create(:reader)", "create(:reader, shelf: shelf)"}},
     "accepted"},
    {"RowsForExamplesThatNeverAsked",
     kStaff + "    it(\"promotes\") { create(:reader).promote!; expect(Reader.where(staff: true)).to exist }\n",
     {kShared},
     "rejected by strangers"},
    {"RowsThatWereMadeLater",
     kStaff + "    it(\"comes late\") { Reader.where(staff: true).to_a; expect(reader).to be_staff }\n",
     {kShared},
     "rejected by strangers"},
    {"EffectsThatAHookClears",
     kStaff + "    it(\"is quiet\") { reader.reload; expect(LETTERS).to be_empty }\n",
     {kShared},
     "rejected by trap"},
    {"AMemoisedValueSurvivesReload",
     kStaff + "    it(\"has an initial\") { expect(reader.initial).to eq(\"R\") }\n",
     {{"let(:reader)", "let_it_be(:reader, reload: true)"}},
     "rejected by carried-state"},
    {"AMockOnARecordThatIsNoLongerHeld",
     kStaff + "    it(\"leaves it\") { reader; expect(shelf).not_to receive(:destroy); reader.leave }\n",
     {kShared},
     "rejected by trap"},
    {"AnInnerLetItBeIsASecondStep",
     kStaff + "    context \"elsewhere\" do\n      let(:shelf) { create(:shelf, name: \"Maps\") }\n      it(\"has "
              "one\") { expect(reader.shelf).to be_present }\n    end\n",
     {kShared},
     "rejected by override"},
    {"RowsOfASortingSpecInAnotherOrder",
     "    let(:ada) { create(:reader, name: \"Ada\") }\n    let(:bo) { create(:reader, name: \"Bo\") }\n"
     "    it(\"sorts\") { bo; ada; expect(Reader.by_name).to eq([ada, bo]) }\n",
     {{"let(:ada)", "let_it_be(:ada)"}, {"let(:bo)", "let_it_be(:bo)"}},
     "rejected by observed"},
    {"ARowThatAQueryMustPassOver",
     "    let!(:other) { create(:reader) }\n    it(\"finds none\") { expect(Reader.where(staff: true)).to be_empty }\n",
     {{"let!(:other)", "let(:other)"}},
     "rejected by same-setup"},
    {"AQueryAheadOfTheRowsThatItPassesOver",
     "    let(:names) { Reader.where(staff: true).pluck(:name) }\n    before { create(:reader) }\n    it { "
     "expect(names).to be_empty }\n",
     {{"let(:names)", "let_it_be(:names)"}},
     "rejected by trap"},
    {"ARecordAheadOfWhatItShouldReactTo",
     kStaff + "    before { shelf.readers.load }\n",
     {kShared},
     "rejected by trap"},
    {"ASettingThatIsGivenALet",
     kStaff + "    let(:mode) { :fast }\n    before { Thread.current.thread_variable_set(:mode, mode) }\n",
     {kShared},
     "rejected by trap"},
    {"AnUpdateThatCouldFailUnseen",
     kStaff + "    before { reader.update(name: 'Bo') }\n",
     {kShared, {"before {", "before_all {"}},
     "rejected by trap"},
    {"AHookAheadOfAnother",
     kStaff + "    before { @user = 1 }\n    before { reader.promote! }\n",
     {kShared, {"before { reader", "before_all { reader"}},
     "rejected by same-setup"},
    {"AValueFromBeforeTheActMadeLazy",
     "    let!(:old_name) { shelf.name }\n    it { expect(shelf.name).to eq(old_name) }\n",
     {{"let!(:old_name)", "let(:old_name)"}},
     "rejected by same-setup"},
    {"BesideAProcAndAClearedMailbox",
     "    before { LETTERS.clear }\n" + kStaff +
         "    let(:handler) { -> { 1 } }\n    it { expect(handler).to eq(handler) }\n",
     {kShared},
     "accepted"},
    {"AnExpectedValueInALet",
     "    let(:title) { \"Maps\" }\n    it(\"has it\") { expect(shelf.name).to eq(title) }\n",
     {{"let(:title) { \"Maps\" }", "let(:title) { shelf.name }"}},
     "rejected by same-setup"},
    {"AHookThatIsDropped",
     kStaff + "    before { reader.promote! }\n",
     {{"    before { reader.promote! }\n", ""}},
     "rejected by same-setup"},
    {"ALiteralThatAnInnerGroupOverrides",
     "    let(:staff) { false }\n    let(:reader) { create(:reader, pin: nil, staff: staff) }\n    it { "
     "expect(reader).to be_valid }\n"
     "    context \"of staff\" do\n      let(:staff) { true }\n      it { expect(reader).to be_valid }\n    end\n",
     {{"let(:reader)", "let_it_be(:reader)"}, {"staff: staff", "staff: false"}},
     "rejected by same-setup"},
    {"ADefaultThatJoinsTwoRecords",
     "    it { expect(create_pair(:reader)).to all(be_valid) }\n",
     {{"    it { expect(create_pair",
       "    let_it_be(:default_shelf) { create(:shelf) }\n    before { FactoryBot.set_factory_default(:shelf, "
       "default_shelf) }\n    it { expect(create_pair"},
      {"let_it_be\"\n", "let_it_be\"\nrequire \"test_prof/recipes/rspec/factory_default\"\n"}},
     "rejected by same-setup"},
    {"AStubbedRecordThatAQueryMustPassOver",
     "    let!(:other) { create(:reader) }\n    it { create(:reader); expect(Reader.where(staff: true)).to be_empty "
     "}\n",
     {{"{ create(:reader) }", "{ build_stubbed(:reader) }"}},
     "rejected by same-setup"},
    {"AFocusedGroup", kStaff, {{"context \"here\"", "fcontext \"here\""}}, "rejected by same-examples"},
};

class Verifying : public ::testing::TestWithParam<Change> {};

TEST_P(Verifying, AChangeOfSetUp) {
  const Lending project(routine() + "  context \"here\" do\n" + GetParam().group + "  end\n");
  Replacements replacements = GetParam().replacements;
  replacements.emplace_back("let(:shelf) { create(:shelf) }", "let_it_be(:shelf) { create(:shelf) }");
  const Ran ran = project.verify(replacements);
  EXPECT_THAT(ran.outcome(), ::testing::StartsWith(GetParam().outcome)) << ran;
}

INSTANTIATE_TEST_SUITE_P(, Verifying, ::testing::ValuesIn(kChanges), [](const auto& one) { return one.param.name; });

TEST(Gain, FewerCreatesDoNotMakeUpForManyMoreStatements) {
  const Lending project(
      "  let(:shelves) { create_list(:shelf, 1) + Shelf.all.to_a * 8 }\n  3.times { it { expect(shelves.size).to eq(9) "
      "} }\n");
  const Ran ran = project.verify({{"let(:shelves)", "let_it_be(:shelves, refind: true)"}});
  EXPECT_THAT(ran.task()["reasons"].dump(), HasSubstr("It makes a count much worse: SQL statements")) << ran;
}

TEST(Gain, AChangeWithoutGainIsRejectedAndSaysThatTheTimeDidNotMove) {
  const Ran ran = Lending(routine()).verify({});
  EXPECT_EQ(ran.outcome(), "rejected by gain");
  EXPECT_THAT(ran.out, HasSubstr("no time saved beyond noise"));
}

}  // namespace
}  // namespace regreen
