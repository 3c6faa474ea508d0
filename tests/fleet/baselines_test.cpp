#include "fleet/notes.h"

namespace regreen {
namespace {

using Statuses = std::map<std::string, std::string>;

TEST(Baselines, EachFileOfAVerificationHasItsOwn) {
  const std::string text = "import pytest\n\nOLD = 1\n\n\ndef test_one():\n    assert 1 == 1\n";
  const Sandbox project({{"test_a.py", text},
                         {"test_b.py", text},
                         {"recipe/recipe.toml",
                          "files = ['test_*.py']\nmatch = 'OLD'\nprompt = 'Rename it.'\n"
                          "checks = ['pytest']\n"}});
  project.commit();
  const std::string renamed = replace_all(text, "OLD", "NEW");
  project.write("test_a.py", renamed);
  project.write("test_b.py", replace_all(renamed, "def test_one", "@pytest.mark.skip\ndef test_one"));
  const Ran ran = regreen(project, {"verify", "recipe", ".", "--json"});
  EXPECT_EQ(statuses_in(ran), (Statuses{{"test_a.py", "accepted"}, {"test_b.py", "rejected"}})) << ran;
}

TEST(Baselines, ACommandThatFilesShareRunsOnceOnTheUnchangedTree) {
  const Notes project(4, kRewrite + "checks = ['cat notes/* | grep -c new >>$LOG; true']\n");
  const fs::path outside = project.root().parent_path() / "outside";
  must(make_folders(outside));
  const Ran ran = regreen(project, Notes::arguments({"--model", "none", "--jobs", "1", "--expose", outside}),
                          {{"LOG", outside / "log"}});
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_EQ(must(read_file(outside / "log")), "0\n1\n1\n1\n1\n4\n");
}

TEST(Baselines, HoldTheTestsThatAnEarlierTaskLanded) {
  // Two tasks that edit one file make the first change land early.
  const std::string rewrite = R"sh(sed -i s/OLD/NEW/ $1
case $1 in
  m_a.py) printf '\n@pytest.mark.skipif(hasattr(m_c, "NEW"), reason="")\ndef test_added():\n    assert m_a\n' >>test_all.py ;;
  m_b.py) sed -i '1i import os' test_all.py ;;
esac
)sh";
  const Sandbox project(
      {{"m_a.py", "OLD = 1\n"},
       {"m_b.py", "OLD = 1\n"},
       {"m_c.py", "OLD = 1\n"},
       {"test_all.py", "import pytest\nimport m_a, m_b, m_c\n\n\ndef test_first():\n    assert m_b\n"},
       {"rewrite.sh", rewrite},
       {"recipe/recipe.toml",
        "files = ['m_*.py']\nmatch = 'OLD'\nrewrite = 'sh rewrite.sh {file}'\n"
        "allow = ['test_all.py']\nchecks = ['pytest']\n"}});
  project.commit();
  const Ran ran = regreen(project, {"migrate", "recipe", ".", "--model", "none", "--jobs", "1", "--json"});
  EXPECT_EQ(statuses_in(ran), (Statuses{{"m_a.py", "accepted"}, {"m_b.py", "accepted"}, {"m_c.py", "rejected"}}))
      << ran;
}

}  // namespace
}  // namespace regreen
