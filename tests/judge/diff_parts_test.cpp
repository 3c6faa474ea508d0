#include "judge/diff_parts.h"

#include "judge/outcomes.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

const std::string kOneTest = "def test_a():\n    assert a() == 1\n";
const ChangeSet kDiff = {{"a.py", {"1", "2"}},
                         {"README.md", {"a", "b"}},
                         {"conftest.py", {std::nullopt, "import os\n"}},
                         {"test_new.py", {std::nullopt, kOneTest}},
                         {"test_grown.py", {kOneTest, kOneTest + "\n\ndef test_b():\n    pass\n"}},
                         {"test_edited.py", {kOneTest, replace_all(kOneTest, "1", "2")}}};

DiffParts parts_for(const Scope& scope) { return partition_diff(kDiff, scope, {"/project", "/project"}); }

TEST(DiffParts, ATaskAnswersForItsFilesAndForEditsToTestsAndSettings) {
  const DiffParts parts = parts_for({.targets = {"a.py"}});
  EXPECT_THAT(paths_in(parts.change), ElementsAre("a.py", "conftest.py", "test_edited.py", "test_grown.py"));
  EXPECT_THAT(paths_in(parts.added_tests), ElementsAre("test_new.py"));
  EXPECT_THAT(paths_in(parts.rest), ElementsAre("README.md"));
}

TEST(DiffParts, ARepairMayComeWithMoreTests) {
  EXPECT_THAT(paths_in(parts_for({.targets = {"a.py"}, .tests_may_grow = true}).added_tests),
              ElementsAre("test_grown.py", "test_new.py"));
}

}  // namespace
}  // namespace regreen
