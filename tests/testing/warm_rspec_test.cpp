#include "testing/warm_project.h"

namespace regreen {
namespace {

const FileTexts kAwkwardRuby = {{"spec/spec_helper.rb", R"(File.write("start-ups", "x", mode: "a")
srand(1)
require "shop"
SEEN = []
at_exit { File.write("start-ups", "never") if ENV["REGREEN_ROOT"] }
)"},
                                {"lib/late.rb", "LATE = 21\n"},
                                {"lib/evaluated.rb", "31\n"},
                                {"lib/shop.rb", R"(# frozen_string_literal: true
module Shop
  RATE = 2
  module_function def tax = 3
  class Base; def name = "é"; end
  class Cart < Base
    def total(n = 1)
      RATE * n + secret
    end
    def name = super + "!"
    def label = "cart"
    def self.make = 4
    class << self
      def other = 5
    end
    def aliased = 6
    alias nickname aliased
    def captured = 7
    CAPTURED = instance_method(:captured)
    def self.called = 8
    CALLED = called
    private
    def secret = 10
  end
  Cart.prepend(Module.new { def total(*) = super + 100 })
end
)"},
                                {"spec/shop_spec.rb", R"(require "spec_helper"
RSpec.describe Shop::Cart do
  it("total") { expect(subject.total).to eq(112) }
  it("tax") { expect(Shop.tax).to eq(3) }
  it("name") { expect(subject.name).to eq("é!") }
  it("frozen") { expect(subject.label).to be_frozen }
  it("private") { expect(subject).not_to respond_to(:secret) }
  it("class methods") { expect([described_class.make, described_class.other]).to eq([4, 5]) }
  it("late") { require "late"; expect(LATE).to eq(21) }
  it("seed") { expect(rand).to eq(Random.new(1).rand) }
  it("leaves nothing") { expect(SEEN << 1).to eq([1]) }
end
)"}};

struct RubyEdit {
  const char *path, *from, *to;
};

TEST(WarmRspec, ReportsWhatAColdRunDoes) {
  WarmProject project(kAwkwardRuby, "rspec");
  for (const auto& [path, from, to] : std::initializer_list<RubyEdit>{
           {"lib/shop.rb", "RATE * n", "\nRATE + n"},
           {"lib/shop.rb", "n = 1", "n = 2"},
           {"lib/shop.rb", "tax = 3", "tax = 0"},
           {"lib/shop.rb", "super + \"!\"", "super"},
           {"lib/shop.rb", "make = 4", "make = 0"},
           {"lib/shop.rb", "other = 5", "other = 0"},
           {"lib/shop.rb", "secret = 10", "secret = 0"},
           {"lib/shop.rb", "secret = 10", "secret = exit!(0)"},
           {"lib/shop.rb", "secret = 10", "secret = exit(3)"},
           {"lib/late.rb", "21", "22"},
           {"lib/late.rb", "21", "("},
           {"spec/shop_spec.rb", "eq(3)", "eq(4)"},
           {"spec/shop_spec.rb", "Shop::Cart", "Missing"},
       }) {
    SCOPED_TRACE(std::string(from) + " to " + to);
    EXPECT_FALSE(project.expect_same_as_cold(project.edit(path, from, to)).green());
  }
  EXPECT_TRUE(project.expect_same_as_cold(project.edit("lib/shop.rb", "\"cart\"", "\"other\"")).green());
  const TestReport all = project.expect_same_as_cold({});
  EXPECT_TRUE(all.green());

  const TestOptions options{.only = {test_named(all, "tax"), test_named(all, "late")}, .stops_at_first_failure = true};
  EXPECT_THAT(project.expect_same_as_cold({}, options).tests, SizeIs(2));
  EXPECT_THAT(project.expect_same_as_cold(project.edit("lib/shop.rb", "= 3", "= 0"), options).tests, SizeIs(1));
  EXPECT_EQ(project.start_ups(), 1);
}

TEST(WarmRspec, RefusesAnEditThatItCannotApplyExactly) {
  WarmProject project(kAwkwardRuby, "rspec --require spec_helper");
  for (const auto& [path, from, to] : std::initializer_list<RubyEdit>{
           {"lib/shop.rb", "RATE = 2", "RATE = 3"},
           {"lib/shop.rb", "aliased = 6", "aliased = 0"},
           {"lib/shop.rb", "captured = 7", "captured = 0"},
           {"lib/shop.rb", "called = 8", "called = 0"},
           {"lib/shop.rb", "def label", "def renamed"},
           {"lib/shop.rb", "make = 4", "make = ("},
           {"lib/shop.rb", "make = 4", "make = system('true')"},
           {"lib/shop.rb", "make = 4", "make = spawn('sleep 999')"},
           {"spec/spec_helper.rb", "srand(1)", "srand(2)"},
       }) {
    EXPECT_FALSE(project.run_warm(project.edit(path, from, to))) << from << " to " << to;
  }
  FileOverlay evaluating = project.edit("lib/late.rb", "21", "eval(File.read('lib/evaluated.rb'))");
  evaluating["lib/evaluated.rb"] = "21\n";
  EXPECT_FALSE(project.run_warm(evaluating));
  EXPECT_FALSE(project.run_warm({{"spec/new_spec.rb", ""}}));
  EXPECT_TRUE(project.run_warm({}).value().green());
}

TEST(WarmRspec, EndsAnEndlessLoopAndStaysWarm) {
  WarmProject project(kAwkwardRuby, "rspec");
  const FileOverlay endless = project.edit("lib/shop.rb", "tax = 3", "tax = sleep");
  const TestReport report = project.run_warm(endless, {.time_limit = Seconds(3)}).value();
  EXPECT_TRUE(report.exit.timed_out);
  EXPECT_THAT(test_named(report, "tax").message, HasSubstr("still running"));
  EXPECT_TRUE(project.run_warm({}).value().green());
  EXPECT_EQ(project.start_ups(), 1);
}

TEST(WarmRspec, LoadingDoesNotCountTowardsTheTimeLimit) {
  WarmProject project({{"spec/a_spec.rb", "sleep 3\nRSpec.describe('A') { it('a') {} }\n"}}, "rspec");
  EXPECT_TRUE(project.run_warm({}, {.time_limit = Seconds(2.5)}).value().green());
}

}  // namespace
}  // namespace regreen
