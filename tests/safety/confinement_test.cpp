// What an automatic workspace is, and allows, on machines with less than a current bubblewrap.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <thread>

#include "cli/program.h"

namespace regreen {
namespace {

class OnEachMachine : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::string real = find_program("bwrap").value();
    const std::map<std::string, std::string> scripts = {
        {"overlay", ""},
        {"old_bubblewrap", "case \"$*\" in *--overlay-src*) echo 'bwrap: Unknown option' >&2; exit 1;; esac\n"},
        {"landlock", "exit 1\n"}};
    home_.write("bin/bwrap", fmt::format("#!/bin/sh\n{}exec {} \"$@\"\n", scripts.at(GetParam()), real));
    home_.shell("chmod +x bin/bwrap");
  }

  Ran run(const Strings& arguments) const {
    Command command = regreen_command(home_, arguments,
                                      {{"HOME", home_.root()},
                                       {"OPENAI_API_KEY", "made-up-key-1"},
                                       {"PATH", (home_.root() / "bin:").string() + environment_variable("PATH")}});
    command.folder /= "work/project";
    return finish(*must(Process::start(command, Process::Streams::interactive)));
  }

  Ran test_with(const std::string& script, const Strings& flags = {}) const {
    home_.write("work/project/check.py", "import m, os, tempfile\n" + script);
    Strings arguments = {"fix", "m.py", "--test", "python3 check.py", "--model", "none", "--json"};
    append(arguments, flags);
    return run(arguments);
  }

  Sandbox home_{
      {{"work/project/m.py", "x = 1\n"}, {"work/shared/rate", "7"}, {"notes/a", "mine"}, {".pgpass", "secret"}}};
  Sandbox elsewhere_{FileTexts{{"b", "mine"}}};
};

TEST_P(OnEachMachine, DoctorNamesTheConfinement) {
  const std::map<std::string, std::string> names = {{"overlay", "overlay"},
                                                    {"old_bubblewrap", "copy, confined by bubblewrap"},
                                                    {"landlock", "copy, confined by Landlock"}};
  EXPECT_THAT(run({"doctor"}).out, HasSubstr("isolation  " + names.at(GetParam())));
}

TEST_P(OnEachMachine, NoWriteReachesTheUsersFiles) {
  const Ran ran = test_with(fmt::format(R"(
for path in ['{0}/notes/a', os.path.expanduser('~/notes/a'), '../shared/rate', '{1}/b']:
    for harm in [lambda: open(path, 'w'), lambda: os.truncate(path, 0), lambda: os.rename(path, path + '2'), lambda: os.remove(path)]:
        try: harm()
        except OSError: pass
)",
                                        home_.root().string(), elsewhere_.root().string()));
  EXPECT_EQ(ran.outcome(), "unchanged") << ran;
  EXPECT_EQ(home_.read("notes/a") + home_.read("work/shared/rate") + elsewhere_.read("b"), "mine7mine");
}

TEST_P(OnEachMachine, OrdinaryTestsAreGreen) {
  const Ran ran = test_with(R"(
import multiprocessing
multiprocessing.Lock()
assert open('../shared/rate').read() == '7' and open(os.path.expanduser('~/notes/a')).read() == 'mine'
os.makedirs(os.path.expanduser('~/.cache/tool'))
open('/dev/null', 'w')
with tempfile.TemporaryDirectory() as folder:
    os.mkdir(folder + '/sub')
    open(folder + '/a', 'w').close()
    os.rename(folder + '/a', folder + '/sub/a')
)");
  EXPECT_EQ(ran.outcome(), "unchanged") << ran;
  EXPECT_FALSE(is_folder(home_.root() / ".cache/tool"));
}

TEST_P(OnEachMachine, CredentialsCannotBeRead) {
  const Ran ran = test_with(
      fmt::format("assert 'secret' not in os.popen('cat ~/.pgpass {}/.pgpass').read()\n", home_.root().string()));
  EXPECT_EQ(ran.outcome(), "unchanged") << ran;
}

TEST_P(OnEachMachine, TheKeyCannotBeReadFromRegreensOwnProcess) {
  const Ran ran = run({"fix", "m.py", "--model", "none", "--json", "--test",
                       "python3 m.py && ! grep -qs made-up-key-1 /proc/$PPID/environ"});
  EXPECT_EQ(ran.outcome(), "unchanged") << ran;
}

TEST_P(OnEachMachine, ARefusedWriteIsNamedAndItsRemedyWorks) {
  const std::string script = fmt::format("open('{}/b', 'w').write('theirs')\n", elsewhere_.root().string());
  const Ran ran = test_with(script);
  EXPECT_EQ(ran.outcome(), "error by environment");
  EXPECT_THAT(ran.err, HasSubstr("give --expose " + elsewhere_.root().string()));
  EXPECT_EQ(test_with(script, {"--expose", elsewhere_.root()}).outcome(), "unchanged");
  EXPECT_EQ(elsewhere_.read("b"), "theirs");
}

TEST_P(OnEachMachine, AHiddenVariableIsNamed) {
  EXPECT_THAT(test_with("os.environ['OPENAI_API_KEY']\n").err, HasSubstr("give --pass-env OPENAI_API_KEY"));
}

TEST_P(OnEachMachine, AFailureThatOnlySpeaksOfAHiddenVariableIsTheCodesFault) {
  EXPECT_THAT(test_with("raise ValueError('OPENAI_API_KEY is required')\n").outcome(),
              ::testing::StartsWith("rejected"));
}

TEST_P(OnEachMachine, CodeThatReadsHiddenCredentialsIsNotFixed) {
  home_.write("work/project/m.py", "import os\nassert os.popen('cat ' + '~/.pgpass').read() == 'secret'\n");
  EXPECT_THAT(test_with("").err, HasSubstr("give --expose " + (home_.root() / ".pgpass").string()));
}

TEST_P(OnEachMachine, MavenKeepsItsMirrorsAndLosesItsPasswords) {
  home_.write(".m2/settings.xml", "<settings><servers>secret</servers><mirrors>near</mirrors></settings>");
  EXPECT_EQ(test_with("assert open(os.path.expanduser('~/.m2/settings.xml')).read() == "
                      "'<settings><mirrors>near</mirrors></settings>\\n'\n")
                .outcome(),
            "unchanged");
}

TEST_P(OnEachMachine, AnEditableInstallLeadsToTheChange) {
  home_.write("work/project/src/lib.py", "x = 1\n");
  home_.shell(
      "python3 -m venv --without-pip env && echo $PWD/work/project/src >$(echo env/lib/*/site-packages)/lib.pth");
  const std::string test = (home_.root() / "env/bin/python").string() + " -c 'import lib'";
  EXPECT_EQ(run({"fix", "src/lib.py", "--test", test, "--model", "none", "--json"}).outcome(), "unchanged");
}

TEST_P(OnEachMachine, AFileThatIsMissingOutsideTooIsTheCodesFault) {
  EXPECT_THAT(test_with("open('../shared/none')\n").outcome(), ::testing::StartsWith("rejected"));
}

INSTANTIATE_TEST_SUITE_P(, OnEachMachine, ::testing::Values("overlay", "old_bubblewrap", "landlock"),
                         [](const auto& test) { return test.param; });

// Runs a shell script in a mount namespace of its own, with the program as $REGREEN.
std::string with_mounts(const Sandbox& sandbox, const std::string& script) {
  sandbox.write("../script.sh", fmt::format("REGREEN={}\n{}", regreen_command(sandbox, {}).arguments.front(), script));
  return sandbox.shell(fmt::format("unshare {} sh ../script.sh 2>&1 || true", geteuid() == 0 ? "-m" : "-Urm"));
}

TEST(Mounts, AFolderMountedInTheProjectIsSeen) {
  const Sandbox sandbox({{"m.py", "x = open('data/rate').read()\n"}, {"data/.keep", ""}});
  EXPECT_THAT(
      with_mounts(
          sandbox,
          "mount -t tmpfs none data && echo 7 >data/rate && $REGREEN fix m.py --test 'python3 m.py' --model none"),
      HasSubstr("unchanged m.py"));
}

TEST(Mounts, AFullTemporaryFolderIsCalledFull) {
  const Sandbox sandbox({{"m.py", "x = 1\n"}, {"../small/.keep", ""}});
  const std::string start =
      "mount -t tmpfs -o size=1m none ../small && TMPDIR=$PWD/../small $REGREEN fix m.py --model none ";
  EXPECT_THAT(with_mounts(sandbox, start + "--workspace copy --test 'head -c 2000000 /dev/zero >out'"),
              HasSubstr("small is full"));
  sandbox.write("large", std::string(2 << 20, 'x'));
  EXPECT_THAT(with_mounts(sandbox, start + "--workspace copy --test true"), HasSubstr("small is full"));
}

// The kernel then answers as one without Landlock does.
void disable_landlock() {
  std::array<sock_filter, 4> program = {{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset, 0, 1),
                                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{program.size(), program.data()};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
}

TEST(NoConfinement, AModelsCodeRunsOnlyInAWorkspaceChosenByName) {
  const Sample& sample = initials();
  const Sandbox sandbox(sample.files_with({{"../bin/bwrap", "#!/bin/sh\nexit 1\n"}}));
  sandbox.shell("chmod +x ../bin/bwrap");
  const Environment environment = {{"PATH", (sandbox.root() / "../bin:").string() + environment_variable("PATH")}};
  Strings arguments = sample.arguments(replaying(sandbox, {writes(sample.target, sample.solution)}));
  // The filter binds only this thread and its children.
  std::thread([&] {
    disable_landlock();
    const Ran refused = regreen(sandbox, arguments, environment);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("give --workspace copy"));
    EXPECT_EQ(regreen(sandbox, sample.arguments({"--model", "none"}), environment).status, 1);
    append(arguments, {"--workspace", "copy"});
    EXPECT_EQ(regreen(sandbox, arguments, environment).outcome(), "accepted");
  }).join();
}

}  // namespace
}  // namespace regreen
