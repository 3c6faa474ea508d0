#include "testing/runner_project.h"

namespace regreen {
namespace {

const std::string kReport = R"(<?xml version="1.0"?><!-- it's a <comment> -->
<testsuites><testsuite name="s">
  <testcase classname="Cart" name="adds &amp; rounds" time="1.5"/>
  <testcase classname="Cart" name="pays"><failure message="a > b"><![CDATA[at <cart>:3]]></failure></testcase>
  <testcase classname="Cart" name="waits"><skipped/></testcase>
  <testcase classname="" name="broken"><error message="cannot import"/></testcase>
</testsuite></testsuites>)";

TEST(Junit, ReadsAFreshReportAndNeverAStaleOne) {
  RunnerProject bench({{"sample.txt", kReport}, {"old/junit.xml", kReport}});
  for (int run = 0; run < 2; ++run) {
    const TestReport report = bench.run("mkdir -p reports && cat sample.txt >reports/out.xml");
    EXPECT_THAT(entries(report),
                ElementsAre("passed Cart.adds & rounds", "failed Cart.pays", "skipped Cart.waits", "error"));
    EXPECT_EQ(test_named(report, "pays").message, "a > b\nat <cart>:3");
    EXPECT_EQ(report.tests.at(0).time, Seconds(1.5));
    EXPECT_THAT(bench.run("true").runners, IsEmpty());
  }
}

TEST(Junit, FindsAReportInAFolderThatIsExposed) {
  RunnerProject bench({{"sample.txt", kReport}, {"reports/old.xml", kReport}}, Isolation::automatic, {"reports"});
  EXPECT_THAT(bench.run("cat sample.txt >reports/out.xml").tests, SizeIs(3));
  EXPECT_THAT(bench.run("true").runners, IsEmpty());
}

TEST(Junit, HalfAReportIsNeverGreen) {
  EXPECT_THAT(entries(RunnerProject({{"sample.txt", kReport}}).run("head -c 170 sample.txt >junit.xml")),
              ElementsAre("error"));
}

TEST(Maven, ListsTestsAndCompileErrors) {
  // A copy keeps the plugins that Maven fetches, where an overlay would throw them away.
  RunnerProject bench({{"pom.xml", R"(<project><modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
  </properties>
  <dependencies><dependency>
    <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
  </dependency></dependencies></project>)"},
                       {"src/test/java/shop/CartTest.java", R"(package shop;
import org.junit.*;
public class CartTest {
  @Test public void adds() { Assert.assertEquals(42, 38); }
  @Test public void zero() {}
})"}},
                      Isolation::copy);
  const TestReport report = bench.run("mvn test");
  EXPECT_THAT(entries(report), UnorderedElementsAre("failed shop.CartTest.adds", "passed shop.CartTest.zero"))
      << report.exit.output;
  EXPECT_EQ(test_named(report, "adds").file, "src/test/java/shop/CartTest.java");
  EXPECT_THAT(test_named(report, "adds").message, AllOf(HasSubstr("expected:<42> but was:<38>"),
                                                        HasSubstr("CartTest.java:4"), Not(HasSubstr("org.junit"))));
  EXPECT_TRUE(bench.run_alone("mvn test", test_named(report, "zero")).green());

  bench.change("src/main/java/Cart.java", "class Cart { Missing m; }");
  const TestReport broken = bench.run("mvn test");
  EXPECT_THAT(entries(broken), ElementsAre("error"));
  EXPECT_THAT(errors_of(broken), HasSubstr("cannot find symbol"));
}

TEST(Ctest, ListsTestsAndNamesAHang) {
  RunnerProject bench({{"CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.21)
project(shop NONE)
enable_testing()
add_test(NAME adds COMMAND sh -c "echo got 38; false")
add_test(NAME c++ COMMAND sh -c "sleep $NAP")
)cmake"}});
  const TestReport report = bench.run("cmake -B build && NAP=0 ctest --test-dir build --stop-on-failure");
  EXPECT_THAT(entries(report), ElementsAre("failed adds", "passed c++")) << report.exit.output;
  EXPECT_THAT(test_named(report, "adds").message, HasSubstr("got 38"));
  EXPECT_TRUE(bench.run_alone("cd build && NAP=0 ctest", test_named(report, "c++")).green());
  EXPECT_THAT(entries(bench.run("cd build && NAP=0 ctest --output-junit results.xml")),
              ElementsAre("failed adds", "passed c++"));
  EXPECT_THAT(entries(bench.run_until_silent("cd build && NAP=999 ctest", Seconds(3))), Contains("failed c++"));
}

TEST(GoogleTest, ListsTestsAndNamesOneThatExits) {
  RunnerProject bench({{"cart_test.cpp", R"(#include <gtest/gtest.h>
TEST(Cart, Adds) { EXPECT_EQ(40 - 2, 42); }
TEST(Cart, Leaves) { if (getenv("LEAVE")) _exit(0); }
TEST(Cart, DISABLED_Waits) {}
)"}});
  const TestReport report =
      bench.run("c++ cart_test.cpp -lgtest -lgtest_main -pthread && ./a.out --gtest_list_tests && ./a.out");
  EXPECT_THAT(entries(report), ElementsAre("failed Cart.Adds", "passed Cart.Leaves", "skipped Cart.DISABLED_Waits"));
  EXPECT_THAT(test_named(report, "Adds").message, AllOf(HasSubstr("cart_test.cpp:2"), HasSubstr("38")));
  EXPECT_TRUE(bench.run_alone("./a.out", test_named(report, "Leaves")).green());
  EXPECT_THAT(entries(bench.run("LEAVE=1 ./a.out")), ElementsAre("failed Cart.Leaves"));
}

}  // namespace
}  // namespace regreen
