#include "base/files.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

TEST(Files, AMissingFileIsNothingAndAnythingButAFileIsAnError) {
  const Sandbox sandbox({{"a", "1"}, {"empty", ""}});
  sandbox.shell("mkfifo pipe; truncate -s 17M large");
  EXPECT_EQ(must(read_if_present(sandbox.root() / "empty")), "");
  EXPECT_EQ(must(read_if_present(sandbox.root() / "a/b")), std::nullopt);
  EXPECT_THAT(error_of(read_file(sandbox.root() / "b")).message, HasSubstr("no such file"));
  EXPECT_THAT(error_of(read_file(sandbox.root() / "pipe")).message, HasSubstr("not a file"));
  EXPECT_THAT(error_of(read_file(sandbox.root() / "large")).message, HasSubstr("over the limit"));
}

TEST(Files, ReplacingKeepsTheModeAndLeavesNothingElse) {
  const Sandbox sandbox({{"run", "old"}, {"gone", "old"}});
  sandbox.shell("chmod 750 run");
  must(replace_file(sandbox.root() / "run", "new"));
  must(replace_file(sandbox.root() / "gone", std::nullopt));
  EXPECT_EQ(sandbox.shell("ls -A; cat run"), "run\nnew");
  EXPECT_EQ(mode_of(sandbox.root() / "run"), fs::perms(0750));
}

TEST(Files, RemovingATreeDoesNotFollowItsLinks) {
  const Sandbox sandbox({{"kept/a", "1"}, {"tree/locked/b", "2"}});
  sandbox.shell("ln -s ../kept tree/link; chmod 0 tree/locked");
  remove_tree(sandbox.root() / "tree");
  EXPECT_EQ(sandbox.shell("find . -mindepth 1"), "./kept\n./kept/a\n");
}

TEST(Files, WithinGoesByWholeNames) {
  EXPECT_TRUE(is_within("/a/b/c", "/a/b/"));
  EXPECT_TRUE(is_within("/a/b", "/a/b"));
  EXPECT_FALSE(is_within("/a/bc", "/a/b"));
  EXPECT_FALSE(is_within("/a", "/a/b"));
}

TEST(Files, ALockLastsAsLongAsItsDescriptor) {
  const Sandbox sandbox;
  Descriptor held = must(lock(sandbox.root(), Sharing::shared));
  EXPECT_TRUE(lock_if_free(sandbox.root(), Sharing::shared));
  EXPECT_FALSE(lock_if_free(sandbox.root(), Sharing::exclusive));
  held.close();
  EXPECT_TRUE(lock_if_free(sandbox.root(), Sharing::exclusive));
}

}  // namespace
}  // namespace regreen
