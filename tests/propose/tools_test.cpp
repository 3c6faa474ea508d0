#include "propose/tools.h"

#include "base/json.h"
#include "propose/text_protocol.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

class Tools : public ::testing::Test {
 protected:
  static ToolCall call(const std::string& name, const Json& arguments) { return {"id", name, to_text(arguments)}; }

  std::string use(const std::string& name, const Json& arguments) {
    const std::string result = use_tools(draft_, seen_, {call(name, arguments)}).results.at(0).text;
    seen_.add(result);
    return result;
  }

  // The file's bytes after the edit, or the refusal.
  std::string modified(const std::string& bytes, const std::string& old_text, const std::string& new_text) {
    sandbox_.write("a.py", bytes);
    draft_ = Draft(draft_.project(), {}, draft_.scope());
    const std::string result = use("modify_code", {{"path", "a.py"}, {"old", old_text}, {"new", new_text}});
    return draft_.change().empty() ? result : *draft_.change().at("a.py").after;
  }

  // The calls that a reply in text stands for, or the refusal.
  std::string heard(const std::string& reply) {
    const auto calls = calls_in_text(reply, draft_);
    if (!calls || calls->empty()) return calls ? "nothing" : "refused";
    const Json arguments = parse_json(calls->front().arguments);
    return calls->front().name == "write_file" ? arguments["content"].get<std::string>()
                                               : calls->front().name + to_text(arguments);
  }

  SeenLines seen_;
  Sandbox sandbox_{{{"a.py", "x = 1\n"}, {"b.py", "y = 1\nz = 2\n"}, {".env", "y = secret"}, {"../outside", "y"}}};
  Draft draft_{must(Project::find(sandbox_.root())), {}, {.targets = {"a.py"}, .allowed = {"lib/*"}}};
};

TEST_F(Tools, UntouchedBytesStay) {
  EXPECT_EQ(modified("\xEF\xBB\xBF# caf\xE9\r\n\f\na = 1\r\nb = 2\r\nc = 3", "a = 1\n", "a = 5\nd = 6\n"),
            "\xEF\xBB\xBF# caf\xE9\r\n\f\na = 5\r\nd = 6\r\nb = 2\r\nc = 3");
  EXPECT_THAT(modified("a = 'caf\xE9'\n", "a =", "b ="), HasSubstr("cannot be shown"));
}

TEST_F(Tools, ControlCharactersOutlastAnEditOfTheirLine) {
  EXPECT_EQ(modified("RED = '\x1b[31m'; K = 1\n", "K = 1", "K = 2"), "RED = '\x1b[31m'; K = 2\n");
  EXPECT_THAT(modified("a = '\x1b\u241b'\n", "a =", "b ="), HasSubstr("cannot be shown"));
  EXPECT_THAT(modified("a = '\xC2\x85'\n", "a =", "b ="), HasSubstr("cannot be shown"));
  EXPECT_THAT(modified("a = '\xE9\uFFFD'\n", "a =", "b ="), HasSubstr("cannot be shown"));
}

TEST_F(Tools, EncodingsAreNotMixed) {
  EXPECT_THAT(modified("# caf\xE9\na = 1\n", "1", "'é'"), HasSubstr("not in UTF-8"));
  EXPECT_THAT(modified("# coding: latin-1\na = 2\n", "2", "'é'"), HasSubstr("not in UTF-8"));
  EXPECT_EQ(modified("# coding: utf-8\na = 2\n", "2", "'é'"), "# coding: utf-8\na = 'é'\n");
}

TEST_F(Tools, AChangeIsToTheFileAsTheModelSawIt) {
  sandbox_.write("lib/c.py", "seen\n");
  use("see_file", {{"path", "lib/c.py"}});
  sandbox_.write("lib/c.py", "seen\nthe user's\n");
  use("write_file", {{"path", "lib/c.py"}, {"content", "new\n"}});
  EXPECT_EQ(draft_.change().at("lib/c.py").before, "seen\n");
}

TEST_F(Tools, AFileThatAppearedMeanwhileIsNotReplacedUnread) {
  sandbox_.shell("sleep 0.1; mkdir lib; echo mine >lib/c.py");
  const Json write = {{"path", "lib/c.py"}, {"content", "new\n"}};
  EXPECT_THAT(use("write_file", write), HasSubstr("have not been shown"));
  use("see_file", {{"path", "lib/c.py"}});
  EXPECT_EQ(use("write_file", write), "Done.");
}

TEST_F(Tools, WhiteSpaceIsToleratedAndIndentationFollowsTheFile) {
  EXPECT_EQ(modified("def f():\n\tif a:  \n\t\tb()\n", "if a:\n    b()", "if a:\n    b()\n    c()\nd()"),
            "def f():\n\tif a:\n\t\tb()\n\t\tc()\n\td()\n");
}

TEST_F(Tools, AnAmbiguousMatchIsRefusedAndAMissShowsTheNearestLines) {
  EXPECT_THAT(modified("a = 1\nb = 1\n", "= 1", "= 2"), HasSubstr("lines 1 and 2"));
  EXPECT_THAT(modified("import os\n\ntotal = sum(items)\n", "total = sum(item)", "x"),
              HasSubstr("line 3, are:\ntotal = sum(items)"));
}

TEST_F(Tools, ATurnsEditsAreAllMadeOrNone) {
  use("see_file", {{"path", "a.py"}});
  const Turn turn = use_tools(draft_, seen_,
                              {call("write_file", {{"path", "a.py"}, {"content", "x = 2\n"}}),
                               call("write_file", {{"path", "b.py"}, {"content", ""}})});
  EXPECT_FALSE(turn.edited);
  EXPECT_THAT(turn.results.at(0).text, HasSubstr("Not made"));
  EXPECT_THAT(draft_.change(), IsEmpty());
}

TEST_F(Tools, ReadingSeesTheDraftAndNeitherSecretsNorTheOutside) {
  fs::create_symlink("../outside", sandbox_.root() / "link");
  use("write_file", {{"path", "lib/c.py"}, {"content", "y = 3\n"}});
  EXPECT_EQ(use("search", {{"pattern", "^y"}}), "b.py:1: y = 1\nlib/c.py:1: y = 3");
  EXPECT_EQ(use("see_file", {{"path", "b.py"}, {"start_line", "2"}}), "b.py, lines 2 to 2 of 2:\nz = 2\n");
  fs::create_symlink("b.py", sandbox_.root() / ".env.local");
  EXPECT_EQ(use("search", {{"pattern", "^y"}, {"path", ".env.local"}}), "Nothing matches.");
  for (const char* path : {".env", ".env.local", "link", "../outside", ".git/config"}) {
    EXPECT_THAT(use("see_file", {{"path", path}}), HasSubstr("Refused")) << path;
  }
}

TEST_F(Tools, BadCallsAreAnswered) {
  EXPECT_THAT(use("teleport", {}), HasSubstr("see_file"));
  EXPECT_THAT(use("delete_file", {{"path", "a.py"}}), HasSubstr("no tool"));
  EXPECT_THAT(use("write_file", {{"path", "a.py"}, {"content", 5}}), HasSubstr("`content` must be given"));
  EXPECT_EQ(use("search", {{"pattern", "f("}}), "Nothing matches.");
}

TEST_F(Tools, RefactorEditsTheDraft) {
  use("refactor", {{"path", "a.py"}, {"operation", "add_import"}, {"code", "import re"}});
  EXPECT_EQ(must(draft_.read("a.py")), "import re\nx = 1\n");
}

TEST_F(Tools, FilesMoveWhereTheScopeAllows) {
  draft_ = Draft(draft_.project(), {}, {.targets = {"a.py"}, .allowed = {"lib/*"}, .may_remove = true});
  use("move_file", {{"path", "a.py"}, {"to", "lib/a.py"}});
  EXPECT_EQ(draft_.change(), (ChangeSet{{"a.py", {"x = 1\n", {}}}, {"lib/a.py", {{}, "x = 1\n"}}}));
}

TEST_F(Tools, TextCarriesAFileInThreeWays) {
  for (const char* reply : {"Thought: a\n__BEGIN__\nx = 2\n__END__\nPAUSE", "__BEGIN__\n```python\nx = 2\n```\n__END__",
                            "Action: run_rspec\nx = 2\n__END__\n", "Action: Mend it\n```python\nx = 2\n```\nDone.",
                            "```\nx = 2\n```\nOnce more:\n```\nx = 2\n```"}) {
    EXPECT_EQ(heard(reply), "x = 2\n") << reply;
  }
  EXPECT_EQ(heard("````\nx = '''\n```\n'''\n````"), "x = '''\n```\n'''\n");
}

TEST_F(Tools, TextThatLeavesAFileInDoubtIsRefused) {
  for (const char* reply : {"__BEGIN__\nx = 2\n", "```\nx = 2\n", "```\nx = 2\n```\nor\n```\nx = 3\n```"}) {
    EXPECT_EQ(heard(reply), "refused") << reply;
  }
  EXPECT_EQ(heard("Answer: all tests pass."), "nothing");
}

TEST_F(Tools, ASnippetIsNotTakenForTheWholeFile) {
  const std::string snippet = "def f():\n    return 2\n";
  for (const std::string rest : {"LIMIT = 30\n", "class Oops(Exception): pass\n", "if __name__ == '__main__': f()\n"}) {
    sandbox_.write("a.py", "def f():\n    return 1\n" + rest);
    EXPECT_EQ(heard("Change f to:\n```\n" + snippet + "```"), "refused") << rest;
    EXPECT_EQ(heard("__BEGIN__\n" + snippet + "__END__"), snippet);
  }
  sandbox_.write("a.py", "import os\ndef helper(): return os.getpid()\ndef f(): return helper()\n");
  EXPECT_EQ(heard("```\n" + snippet + "```"), snippet);
}

TEST_F(Tools, TextCarriesActions) {
  EXPECT_EQ(heard("Thought: look.\nAction: see_file: b.py\nPAUSE"), R"(see_file{"path":"b.py"})");
  EXPECT_EQ(heard("Action: search\n{\"pattern\": \"y\"}\nPAUSE\nObservation: {}"), R"(search{"pattern":"y"})");
}

}  // namespace
}  // namespace regreen
