#include "base/scratch.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

TEST(Scratch, ASweepTakesOnlyWhatNoProcessHolds) {
  const Sandbox sandbox;
  sandbox.shell("mkdir -m 700 regreen-scratch-empty0 regreen-scratch-half00 regreen-scratch-of-a-user");
  sandbox.shell("mkdir -m 755 regreen-scratch-backup && touch regreen-scratch-half00/file");
  setenv("TMPDIR", sandbox.root().c_str(), 1);
  const Scratch held = must(Scratch::create());
  Scratch::sweep();
  unsetenv("TMPDIR");
  EXPECT_THAT(
      split(sandbox.shell("ls"), '\n'),
      ::testing::UnorderedElementsAre(held.path().filename(), "regreen-scratch-backup", "regreen-scratch-of-a-user"));
}

}  // namespace
}  // namespace regreen
