#include "testing/runner_project.h"

namespace regreen {
namespace {

const FileTexts kSpecs = {{"lib/cart.rb", "class Cart\n  def total = 0\n  def pay = raise('no card')\nend\n"},
                          {"spec/cart_spec.rb", R"(require "cart"
RSpec.describe Cart do
  it("adds") { expect(subject.total).to eq(1649) }
  it("adds") { expect(subject.total).to eq(0) }
  it("pays") { subject.pay }
  it("waits") { pending("later"); raise }
  context "when new" do
    it { is_expected.not_to eq(rand) }
    it { is_expected.not_to be(Object.new) }
  end
end
)"}};

const auto kRubyEntries = ElementsAre("failed spec/cart_spec.rb::Cart adds", "passed spec/cart_spec.rb::Cart adds",
                                      "failed spec/cart_spec.rb::Cart pays", "skipped spec/cart_spec.rb::Cart waits",
                                      "passed spec/cart_spec.rb::Cart when new (unnamed 1)",
                                      "passed spec/cart_spec.rb::Cart when new (unnamed 2)");

TEST(Rspec, ListsEveryExampleUnderAStableId) {
  const TestReport report = RunnerProject(kSpecs).run("RUBYOPT=-W0 rspec --fail-fast --format documentation");
  EXPECT_THAT(entries(report), kRubyEntries) << report.exit.output;
  EXPECT_THAT(report.exit.output, HasSubstr("  when new\n"));
  EXPECT_FALSE(report.filtered);
  EXPECT_THAT(test_named(report, "adds").message, AllOf(HasSubstr("expected: 1649"), HasSubstr("got: 0")));
  EXPECT_THAT(test_named(report, "pays").message,
              AllOf(HasSubstr("no card"), HasSubstr("lib/cart.rb:3"), Not(HasSubstr("probe"))));
}

TEST(Rspec, RunsUnderBundler) {
  RunnerProject bench(kSpecs);
  const std::string bundle = R"(ruby -e 'load Gem.bin_path("bundler", "bundle")' -- )";
  bench.change("Gemfile", "gem 'rspec'\n");
  const TestReport report = bench.run(bundle + "exec rspec");
  EXPECT_THAT(entries(report), kRubyEntries) << report.exit.output;
  bench.change("Gemfile", "gem 'rspec'\ngem 'not-installed'\n");
  EXPECT_THAT(bench.run(bundle + "exec rspec").cannot_run,
              AllOf(HasSubstr("not-installed"), HasSubstr("bundle install")));
}

TEST(Rspec, RunsOneOfTwoNamesakesAlone) {
  RunnerProject bench(kSpecs);
  const TestReport alone = bench.run_alone("rspec", bench.run("rspec").tests.at(1));
  EXPECT_THAT(entries(alone), ElementsAre("passed spec/cart_spec.rb::Cart adds"));
  EXPECT_TRUE(alone.green());
}

TEST(Rspec, AFilterThatMatchesNothingIsNotGreen) {
  const TestReport report = RunnerProject(kSpecs).run("rspec -e nothing");
  EXPECT_TRUE(report.filtered);
  EXPECT_FALSE(report.green());
}

TEST(Rspec, TellsABrokenFileFromAMissingOne) {
  RunnerProject bench(kSpecs);
  bench.change("lib/cart.rb", "require 'missing'\n");
  const TestReport report = bench.run("rspec");
  EXPECT_THAT(entries(report), ElementsAre("error spec/cart_spec.rb"));
  EXPECT_THAT(errors_of(report), AllOf(HasSubstr("lib/cart.rb:1"), Not(HasSubstr("rspec/core"))));
  EXPECT_EQ(report.cannot_run, "");
  EXPECT_THAT(bench.run("rspec spec/absent_spec.rb").cannot_run, HasSubstr("absent_spec.rb"));
}

TEST(Rspec, LeavingEarlyFailsTheExample) {
  RunnerProject bench(kSpecs);
  bench.change("lib/cart.rb", "class Cart\n  def total = exit(0)\nend\n");
  EXPECT_THAT(entries(bench.run("rspec")), ElementsAre("failed spec/cart_spec.rb::Cart adds", "error"));
}

TEST(Rspec, BytesThatAreNotTextDoNoHarm) {
  const TestReport report =
      RunnerProject({{"spec/a_spec.rb", R"(RSpec.describe("é") { it("a") { raise "bad \xff\e[3 \"end\"".b } })"}})
          .run("rspec");
  EXPECT_THAT(entries(report), ElementsAre("failed spec/a_spec.rb::é a"));
  EXPECT_THAT(test_named(report, "a").message, AllOf(HasSubstr("\"end\""), Not(HasSubstr("\x1b"))));
}

const FileTexts kMinitests = {
    {"Rakefile", "require 'rake/testtask'\nRake::TestTask.new { _1.pattern = 'test/*.rb' }\n"},
    {"lib/cart.rb", "TOTAL = 0\n"},
    {"test/cart_test.rb", R"(require "minitest/autorun"
require "cart"
class CartTest < Minitest::Test
  def test_total = assert_equal(5, TOTAL)
  def test_later = skip("later")
end
describe("Cart") { it("is free") { _(TOTAL).must_equal 0 } }
)"}};

TEST(Minitest, IsSeenBehindRake) {
  RunnerProject bench(kMinitests);
  const TestReport report = bench.run("rake test");
  EXPECT_THAT(entries(report), UnorderedElementsAre("failed test/cart_test.rb::CartTest#test_total",
                                                    "skipped test/cart_test.rb::CartTest#test_later",
                                                    "passed test/cart_test.rb::Cart#is free"));
  EXPECT_THAT(test_named(report, "test_total").message, AllOf(HasSubstr("Expected: 5"), HasSubstr("cart_test.rb:4")));
  EXPECT_TRUE(bench.run_alone("rake test", test_named(report, "is free")).green());
  EXPECT_FALSE(report.filtered);
  for (const std::string filter : {"-n", "--exclude", "--exc"})
    EXPECT_TRUE(bench.run("ruby -Ilib test/cart_test.rb " + filter + " test_total").filtered) << filter;
}

TEST(Minitest, LeavingWhileLoadingIsNeverGreen) {
  RunnerProject bench(kMinitests);
  bench.change("lib/cart.rb", "exit!(0)\n");
  EXPECT_THAT(entries(bench.run("ruby -Ilib test/cart_test.rb")), ElementsAre("error"));
  bench.change("lib/cart.rb", "require 'missing'\n");
  EXPECT_THAT(errors_of(bench.run("ruby -Ilib test/cart_test.rb")), HasSubstr("cannot load such file -- missing"));
}

}  // namespace
}  // namespace regreen
