#include "testing/warm_project.h"

namespace regreen {
namespace {

constexpr const char* kPytest = "python3 -m pytest -q -p no:cacheprovider";

const FileTexts kAwkwardPython = {
    {"conftest.py", "import random\nrandom.seed(1)\nwith open('start-ups', 'a') as log: log.write('x')\n"},
    {"numbers.txt", "12"},
    {"late.py", "LATE = 21\n"},
    {"shop.py", R"(import functools, os
RATE = 2
SEEN = []
NUMBERS = open("numbers.txt", "rb", buffering=0)
def plain(n): return n + 1
def default(n=3): return n
def documented():
    "doc"
def doubled(f):
    @functools.wraps(f)
    def wrapper(): return f() * 2
    return wrapper
@doubled
def decorated(): return 4
def adder(k):
    return lambda n: n + k + 0
add5 = adder(5)
def outer():
    def inner(): return 6
    return inner()
class Cart:
    size = 7
    @property
    def total(self): return 8
    @staticmethod
    def make(): return 9
def cases(): return [10]
def count(): yield 11
def pending(): yield 12
PENDING = pending()
@functools.lru_cache(None)
def cached(): return 13
@functools.lru_cache(None)
def primed(): return 14
primed()
TABLE = {"f": lambda: 15}
def one(): return 1
ONE = one()
)"},
    {"test_shop.py", R"(import inspect, random, pytest, shop
from shop import plain
def test_plain(): assert plain(1) == 2
def test_rate(): assert shop.RATE == 2
def test_default(): assert shop.default() == 3
def test_doc(): assert shop.documented.__doc__ == "doc"
def test_decorated(): assert shop.decorated() == 8
def test_old_closure(): assert shop.add5(1) == 6
def test_new_closure(): assert shop.adder(2)(1) == 3
def test_nested(): assert shop.outer() == 6
def test_class(): assert (shop.Cart.size, shop.Cart().total, shop.Cart.make()) == (7, 8, 9)
@pytest.mark.parametrize("n", shop.cases())
def test_cases(n): assert n == 10
def test_generators(): assert (next(shop.count()), next(shop.PENDING)) == (11, 12)
def test_caches(): assert (shop.cached(), shop.primed()) == (13, 14)
def test_table(): assert shop.TABLE["f"]() == 15
def test_type(): assert type(shop.ONE) is int
def test_late(): import late; assert late.LATE == 21
def test_source(): assert "n + 1" in inspect.getsource(plain)
def test_seed(): assert random.random() == random.Random(1).random()
def test_nothing_is_left(tmp_path):
    shop.SEEN.append(1)
    (tmp_path / "new").mkdir()
    assert (shop.SEEN, shop.NUMBERS.read(1)) == ([1], b"1")
)"}};

struct PythonEdit {
  const char *path, *from, *to;
};

TEST(WarmPytest, SwapsFunctionBodiesWithoutImportingAgain) {
  WarmProject project(kAwkwardPython, kPytest);
  for (const auto& [path, from, to] : std::initializer_list<PythonEdit>{
           {"shop.py", "n + 1", "n - 1"},
           {"shop.py", "f() * 2", "f() * 3"},
           {"shop.py", "return 4", "return 5"},
           {"shop.py", "k + 0", "k + 1"},
           {"shop.py", "return 6", "return 0"},
           {"shop.py", "return 8", "return 0"},
           {"shop.py", "return 9", "return 0"},
           {"shop.py", "yield 11", "yield 0"},
           {"shop.py", "return 13", "\n\n    return 0"},
           {"shop.py", "lambda: 15", "lambda: 0"},
           {"shop.py", "return 13", "os._exit(0)"},
           {"shop.py", "return 13", "os.kill(os.getpid(), 9)"},
           {"late.py", "21", "22"},
       }) {
    SCOPED_TRACE(std::string(from) + " to " + to);
    EXPECT_FALSE(project.expect_same_as_cold(project.edit(path, from, to)).green());
  }
  EXPECT_TRUE(project.expect_same_as_cold({}).green());
  EXPECT_EQ(project.start_ups(), 1);
}

TEST(WarmPytest, ImportsAgainWhereStartUpDependsOnTheEdit) {
  WarmProject project(kAwkwardPython, kPytest);
  for (const auto& [path, from, to] : std::initializer_list<PythonEdit>{
           {"shop.py", "RATE = 2", "RATE = 3"},
           {"shop.py", "n=3", "n=4"},
           {"shop.py", "\"doc\"", "\"other\""},
           {"shop.py", "@doubled\n", "\n"},
           {"shop.py", "return wrapper", "return f"},
           {"shop.py", "n + k + 0", "n + 0"},
           {"shop.py", "size = 7", "size = 0"},
           {"shop.py", "[10]", "[10, 0]"},
           {"shop.py", "yield 12", "yield 0"},
           {"shop.py", "return 14", "return 0"},
           {"shop.py", "return 1\n", "return True\n"},
           {"shop.py", "n + 1", "n +"},
           {"shop.py", "RATE = 2", "RATE = 1 / 0"},
           {"shop.py", "RATE = 2", "os._exit(0)"},
           {"test_shop.py", "plain(1) == 2", "plain(1) == 3"},
           {"conftest.py", "seed(1)", "missing()"},
       }) {
    SCOPED_TRACE(std::string(from) + " to " + to);
    EXPECT_FALSE(project.expect_same_as_cold(project.edit(path, from, to)).green());
  }
  EXPECT_TRUE(project.expect_same_as_cold(project.edit("shop.py", "RATE = 2", "RATE = 1 + 1; OTHER = 0")).green());
  EXPECT_TRUE(project.expect_same_as_cold({}).green());
}

TEST(WarmPytest, SelectsAndStopsBehindMakeAndXdist) {
  FileTexts files = kAwkwardPython;
  files["test_broken.py"] = "import missing\n";
  files["Makefile"] = fmt::format("test:\n\t{} -m pytest -n 2\n", (source_folder() / ".venv/bin/python").string());
  WarmProject project(files, "make test");
  const TestReport all = project.run_warm({}).value();
  EXPECT_THAT(entries(all), Contains("error test_broken.py"));
  const TestOptions options{
      .only = {test_named(all, "test_rate"), test_named(all, "test_class"), test_named(all, "test_late")},
      .stops_at_first_failure = true};
  EXPECT_TRUE(project.expect_same_as_cold({}, options).green());
  for (const char* from : {"return 8", "size = 7"}) {
    const TestReport report = project.run_warm(project.edit("shop.py", from, "size = 0"), options).value();
    EXPECT_THAT(entries(report), ElementsAre("passed test_shop.py::test_rate", "failed test_shop.py::test_class"));
    EXPECT_THAT(report.tests.at(1).message, AllOf(HasSubstr("== (7, 8, 9)"), Not(HasSubstr("pluggy"))));
  }
}

TEST(WarmPytest, EndsAnEndlessLoopWithItsChildrenAndStaysWarm) {
  WarmProject project(kAwkwardPython, kPytest);
  // The child would otherwise keep the lock.
  const std::string lock = "import fcntl; held = open('lock', 'w'); fcntl.flock(held, fcntl.LOCK_EX); ";
  const FileOverlay endless = project.edit("shop.py", "return 13", lock + "os.fork(); __import__('time').sleep(999)");
  const TestReport report = project.run_warm(endless, {.time_limit = Seconds(3)}).value();
  EXPECT_TRUE(report.exit.timed_out);
  EXPECT_THAT(test_named(report, "test_caches").message, HasSubstr("still running"));
  EXPECT_TRUE(project.run_warm(project.edit("shop.py", "return 13", lock + "return 13")).value().green());
  EXPECT_EQ(project.start_ups(), 1);
}

TEST(WarmPytest, ImportingAgainDoesNotCountTowardsTheTimeLimit) {
  WarmProject project({{"test_a.py", "import time\ntime.sleep(3)\nN = 1\ndef test_a(): pass\n"}}, kPytest);
  EXPECT_TRUE(project.run_warm(project.edit("test_a.py", "1", "2"), {.time_limit = Seconds(2.5)}).value().green());
}

TEST(WarmPytest, RefusesWhereATestWouldSeeTheFileOnDisk) {
  WarmProject project({{"data.json", "1"}, {"a.py", "def f(): return 1\n"}, {"test_a.py", R"(
import a, multiprocessing, os, platform, runpy, subprocess, sys
def test_subprocess(): subprocess.run([sys.executable, "-c", "import a"], env={})
def test_system(): os.system("true")
def test_spawn(): process = multiprocessing.get_context("spawn").Process(target=a.f); process.start(); process.join()
def test_read(): open("a.py").close()
def test_run_path(): runpy.run_path("a.py")
def test_harmless(): platform.processor()
)"}},
                      kPytest);
  const TestReport all = project.run_warm({}).value();
  ASSERT_EQ(all.tally(), (Tally{6, 0, 0}));
  for (const auto& test : all.tests) {
    EXPECT_EQ(project.run_warm(project.edit("a.py", "1", "2"), {.only = {test}}).has_value(),
              test.name == "test_harmless")
        << test.name;
  }
  EXPECT_FALSE(project.run_warm({{"data.json", "2"}}));
  EXPECT_FALSE(project.run_warm({{"new.py", ""}}));
  EXPECT_FALSE(project.run_warm({{"a.py", std::nullopt}}));
}

TEST(WarmPytest, DoesNotShareWhatStartUpMadeOutsideTheProcess) {
  for (const char* set_up : {
           "import os, tempfile\nFOLDER = tempfile.mkdtemp(dir='.')\ndef check(): os.mkdir(FOLDER + '/a')\n",
           "import concurrent.futures as f\nPOOL = f.ThreadPoolExecutor(1); POOL.submit(int)\n"
           "def check(): POOL.submit(int).result(5)\n",
       }) {
    WarmProject project({{"a.py", set_up}, {"test_a.py", "import a\ndef test_a(): a.check()\n"}}, kPytest);
    EXPECT_TRUE(project.run_warm({}).value().green()) << set_up;
    EXPECT_TRUE(project.run_warm({}).value().green()) << set_up;
  }
}

const FileTexts kTwoPytestRuns = {{"a.py", "def f(): return 1\n"},
                                  {"test_a.py", "import a\ndef test_a(): assert a.f() > 0\n"},
                                  {"test_b.py", "import a\ndef test_b(): assert a.f() == 1\n"}};

TEST(TestSession, ServesOneRunnerWarmAndFallsBackToTheDisk) {
  const RunnerProject project(kTwoPytestRuns);
  TestSession session(project.workspace(), "pytest", std::nullopt);
  ASSERT_TRUE(must(session.run({})).green());
  EXPECT_EQ(must(session.rerun_warm({{"a.py", "def f(): return 2\n"}})).tally(), (Tally{1, 1, 0}));
  EXPECT_TRUE(project.workspace().has_persistent_process());
  EXPECT_EQ(must(session.rerun_warm({{"test_b.py", std::nullopt}})).tally(), (Tally{1, 0, 0}));
  EXPECT_EQ(must(session.rerun_warm({})).tally(), (Tally{2, 0, 0}));
  EXPECT_TRUE(project.workspace().has_persistent_process());
}

TEST(TestSession, NeverLosesTheSecondRunnerOfACommand) {
  const RunnerProject project(kTwoPytestRuns);
  TestSession session(project.workspace(), "pytest test_a.py && pytest test_b.py", std::nullopt);
  const TestResult second = test_named(must(session.run({})), "test_b");
  EXPECT_FALSE(session.stays_warm());

  // Here the first runner fails, so that the second is not seen.
  must(session.run({{"a.py", "def f(): return 0\n"}}));
  const FileOverlay repaired = {{"a.py", "def f(): return 2\n"}};
  EXPECT_EQ(must(session.rerun_warm(repaired)).tally(), (Tally{1, 1, 0}));
  EXPECT_THAT(entries(must(session.rerun_warm(repaired, {.only = {second}}))), ElementsAre("failed test_b.py::test_b"));
}

}  // namespace
}  // namespace regreen
