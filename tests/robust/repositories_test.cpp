// What real repositories hold gives the same result as a plain project, or a message that names the cause.

#include "cli/program.h"

namespace regreen {
namespace {

constexpr const char* kGit = "git -c user.name=test -c user.email=test@example.invalid -c protocol.file.allow=always";

const Json kEdit = {{"old", "    return name[0]"},
                    {"new", "    words = name.upper().split()\n    return ''.join(word[0] for word in words)"}};

class Repository : public ::testing::Test {
 protected:
  // Mends `target` from within `folder`, and undoes that again.
  void expect_the_usual(const std::string& folder, const std::string& target = "initials.py", const Strings& flags = {},
                        const Environment& environment = {}) const {
    const std::string path = fs::path(folder) / target;
    const std::string original = sandbox_.read(path);
    const Ran ran = fix(folder, target, flags, environment);
    ASSERT_EQ(ran.outcome(), "accepted") << ran;
    EXPECT_THAT(sandbox_.read(path), HasSubstr("word[0]"));
    EXPECT_EQ(in(folder, {"undo"}, environment).status, 0);
    EXPECT_EQ(sandbox_.read(path), original);
  }

  Ran fix(const std::string& folder, const std::string& target, const Strings& flags = {},
          const Environment& environment = {}) const {
    Json edit = kEdit;
    edit["path"] = target;
    Strings arguments = {"fix", "--test", "python3 -m pytest -q", "--json"};
    append(arguments, replaying(sandbox_, {calls("modify_code", edit)}));
    append(arguments, flags);
    append(arguments, {"--", target});
    return in(folder, arguments, environment);
  }

  Ran in(const std::string& folder, const Strings& arguments, const Environment& environment = {}) const {
    Command command = regreen_command(sandbox_, arguments, environment);
    command.folder /= folder;
    return finish(*must(Process::start(command, Process::Streams::interactive)));
  }

  Sandbox sandbox_{initials().files};
};

TEST_F(Repository, WithNoCommitYet) {
  sandbox_.shell("git init -q");
  expect_the_usual(".");
  const Ran ran = regreen(sandbox_, {"verify", "fix", "initials.py", "--test", "pytest"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("HEAD"));
}

TEST_F(Repository, AWorktree) {
  sandbox_.commit();
  sandbox_.shell("git worktree add -q ../linked");
  expect_the_usual("../linked");
  EXPECT_EQ(sandbox_.shell("git status --porcelain; git -C ../linked status --porcelain"), "");
}

TEST_F(Repository, ASubmoduleFromWithinAndFromAbove) {
  sandbox_.commit();
  sandbox_.shell(fmt::format(
      "git init -q ../outer && cd ../outer && {0} submodule -q add ../project lib && {0} commit -qm lib", kGit));
  expect_the_usual("../outer/lib");
  expect_the_usual("../outer", "lib/initials.py");
  ASSERT_EQ(fix("../outer", "lib/initials.py").status, 0);
  const Ran verified = in("../outer", {"verify", "fix", "lib/initials.py", "--test", "python3 -m pytest", "--json"});
  EXPECT_EQ(verified.status, 2) << verified;
  EXPECT_THAT(verified.err, HasSubstr("submodule"));
}

TEST_F(Repository, TestsThatUseGitLeaveThatOfAWorktreeOrASubmoduleAlone) {
  sandbox_.write(
      "conftest.py",
      "import os\nopen('run.snap', 'w').write('x')\n"
      "assert os.system('git add run.snap && git branch -f made && git ls-files --error-unmatch run.snap') == 0\n");
  sandbox_.commit();
  sandbox_.shell("git worktree add -q ../linked");
  sandbox_.shell(fmt::format("git init -q ../outer && cd ../outer && {} submodule -q add ../project lib", kGit));
  for (const char* folder : {"../linked", "../outer/lib"}) {
    for (const char* workspace : {"overlay", "copy"}) {
      SCOPED_TRACE(fmt::format("{} in {}", folder, workspace));
      expect_the_usual(folder, "initials.py", {"--workspace", workspace});
      EXPECT_EQ(sandbox_.shell(fmt::format("cd {} && git status --porcelain && git branch --list made", folder)), "");
    }
  }
}

TEST_F(Repository, ThatGitWillNotReadIsRefusedInGitsWords) {
  sandbox_.commit();
  const Environment foreign = {
      {"GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"}, {"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}};
  const Ran ran = fix(".", "initials.py", {}, foreign);
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("safe.directory"));
  EXPECT_THAT(in(".", {"doctor"}, foreign).out, HasSubstr("safe.directory"));
}

TEST_F(Repository, StagedChangesStayStaged) {
  sandbox_.commit();
  sandbox_.shell("echo '# staged' >>initials.py && git add initials.py && echo '# not staged' >>initials.py");
  const std::string index = sandbox_.shell("git ls-files --stage");
  expect_the_usual(".");
  EXPECT_EQ(sandbox_.shell("git ls-files --stage"), index);
}

TEST_F(Repository, AnEditableInstall) {
  sandbox_.shell(
      "mkdir src && mv initials.py src && python3 -m venv --without-pip .venv && "
      "python3 -c 'import os, pytest; print(os.getcwd() + \"/src\"); print(os.path.dirname(pytest.__path__[0]))' "
      ">\"$(echo .venv/lib/*/site-packages)/editable.pth\"");
  expect_the_usual(".", "src/initials.py", {"--test", ".venv/bin/python -m pytest"});
  const Ran copied = fix(".", "src/initials.py", {"--test", ".venv/bin/python -m pytest", "--workspace", "copy"});
  EXPECT_EQ(copied.status, 0) << copied;
}

TEST_F(Repository, ALinkedAndReadOnlyTarget) {
  sandbox_.shell("mkdir real && mv initials.py real && chmod 444 real/initials.py && ln -s real/initials.py .");
  expect_the_usual(".");
  EXPECT_EQ(sandbox_.shell("stat -c %F initials.py; stat -c %a real/initials.py"), "symbolic link\n444\n");
}

TEST_F(Repository, OddNamesInALocaleOfC) {
  for (const std::string name : {"two words.py", "it's \"so\" $HOME.py", "prénom.py", "-dash.py"}) {
    SCOPED_TRACE(name);
    const std::string folder = "in " + name;
    sandbox_.write(fmt::format("{}/{}", folder, name), initials().files.at("initials.py"));
    sandbox_.write(folder + "/test_it.py",
                   "import glob, runpy\n"
                   "initials = runpy.run_path(min(set(glob.glob('*.py')) - {'test_it.py'}))['initials']\n"
                   "def test_two():\n    assert initials('green tea') == 'GT'\n");
    sandbox_.commit();
    expect_the_usual(folder, name, {}, {{"LC_ALL", "C"}});
  }
}

TEST_F(Repository, WhatTestsWriteIsDiscarded) {
  sandbox_.write(
      "conftest.py",
      "import os, time\nos.makedirs('coverage', exist_ok=True)\n"
      "for name in 'coverage/lcov.info', '.coverage', 'run.snap':\n    open(name, 'w').write(str(time.time()))\n");
  sandbox_.write("run.snap", "old");
  sandbox_.commit();
  for (const char* workspace : {"overlay", "copy"}) expect_the_usual(".", "initials.py", {"--workspace", workspace});
  EXPECT_EQ(sandbox_.shell("git status --porcelain"), "");
}

TEST_F(Repository, BytesOutsideAnEditNeverChange) {
  const std::string body = "def initials(name):\n    return name[0]\n";
  const std::string mended = replace_all(body, kEdit["old"].get<std::string>(), kEdit["new"].get<std::string>());
  const std::map<std::string, std::function<std::string(const std::string&)>> manners = {
      {"CRLF", [](const auto& text) { return replace_all(text, "\n", "\r\n"); }},
      {"a BOM", [](const auto& text) { return "\xEF\xBB\xBF" + text; }},
      {"tabs", [](const auto& text) { return replace_all(text, "    ", "\t"); }},
      {"no final newline", [](const auto& text) { return text.substr(0, text.size() - 1); }},
      {"Latin-1", [](const auto& text) { return "# coding: latin-1\n# caf\xE9\n" + text; }},
      {"mixed endings", [](const auto& text) { return "# one\r\n" + text + "# two  \n"; }},
  };
  for (const auto& [manner, saved] : manners) {
    sandbox_.write("initials.py", saved(body));
    const Ran ran = fix(".", "initials.py");
    EXPECT_EQ(sandbox_.read("initials.py"), saved(mended)) << manner << ran;
  }
}

class Monorepo : public Repository, public ::testing::WithParamInterface<const char*> {};

// The tests of one package reach the target, in another, through the package manager's link.
TEST_P(Monorepo, FromAPackagesFolder) {
  const bool is_npm = GetParam() == std::string("npm");
  sandbox_.write("package.json", R"({"private": true, "workspaces": ["packages/*"]})");
  sandbox_.write("pnpm-workspace.yaml", "packages: ['packages/*']\n");
  sandbox_.write(".gitignore", "node_modules\n");
  sandbox_.write("packages/half/package.json", R"({"name": "half", "version": "1.0.0"})");
  sandbox_.write("packages/half/index.js", "module.exports = (n) => n;\n");
  sandbox_.write(
      "packages/app/package.json",
      fmt::format(R"({{"name": "app", "scripts": {{"test": "node --test"}}, "dependencies": {{"half": "{}"}}}})",
                  is_npm ? "*" : "workspace:*"));
  sandbox_.write("packages/app/app.test.js",
                 "require('node:test')('halves', () => require('node:assert').equal(require('half')(8), 4));\n");
  const std::string manager = is_npm ? "npm" : source_folder() / "node_modules/.bin/pnpm";
  sandbox_.shell(manager + " install --offline" + (is_npm ? " --no-audit" : " --store-dir ../store"));
  sandbox_.commit();
  for (const char* workspace : {"overlay", "copy", "in-place"}) {
    Strings arguments = {"fix",         "../half/index.js", "--test",    manager + " test",
                         "--workspace", workspace,          "--dry-run", "--json"};
    append(arguments, replaying(sandbox_, {writes("../half/index.js", "module.exports = (n) => n / 2;\n")}));
    const Ran ran = in("packages/app", arguments, {{"npm_config_update_notifier", "false"}});
    EXPECT_EQ(ran.outcome(), "accepted") << workspace << ran;
    EXPECT_EQ(ran.task()["tests"]["after"]["passed"], 1);
  }
}

INSTANTIATE_TEST_SUITE_P(, Monorepo, ::testing::Values("npm", "pnpm"), [](const auto& test) { return test.param; });

}  // namespace
}  // namespace regreen
