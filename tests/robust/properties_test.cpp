// What must hold for any input, tried on seeded random ones.

#include <random>

#include "fleet/notes.h"
#include "model/event_stream.h"
#include "propose/saved_text.h"
#include "syntax/edit.h"
#include "workspace/diff.h"
#include "workspace/landing.h"

namespace regreen {
namespace {

class Property : public ::testing::Test {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string some_of(const Strings& pieces, std::size_t most) {
    std::string text;
    for (std::size_t left = below(most + 1); left > 0; --left) text += pieces[below(pieces.size())];
    return text;
  }

  std::string text() { return some_of({"a", "b c", "\n", "\n", "\r\n", "\t", "é", "\xE9", "--- a/x", "@@", "\\"}, 30); }

 private:
  std::mt19937 random_{2026};
};

TEST_F(Property, EditsAreUndoneByTheirOpposites) {
  for (int round = 0; round < 5000; ++round) {
    const std::string original = text();
    Edits edits, opposites;
    std::size_t grown = 0;  // wraps round where the text has shrunk
    for (std::size_t at = below(8); at < original.size(); at = edits.back().span.end + 1 + below(8)) {
      const Edit& edit = edits.emplace_back(Edit{{at, std::min(original.size(), at + below(5))}, text()});
      opposites.push_back({{at + grown, at + grown + edit.text.size()}, original.substr(at, edit.span.size())});
      grown += edit.text.size() - edit.span.size();
    }
    std::ranges::reverse(edits);
    ASSERT_EQ(apply_edits(apply_edits(original, edits), opposites), original);
  }
}

TEST_F(Property, AFileThatAModelSendsBackAsShownKeepsItsBytes) {
  for (int round = 0; round < 5000; ++round) {
    const std::string original = (below(4) == 0 ? "\xEF\xBB\xBF" : "") + text();
    if (!check_editable("it", original)) continue;
    ASSERT_EQ(must(encoded_like(decoded(original), original)), original);
  }
}

TEST_F(Property, AChangeLandsAsItsDiffAppliesAndIsUndoneWhole) {
  const Strings paths = {"a.txt", "deep/er/b", "two words", "-dash", "prénom \"x\".txt", "tab\tand\\line\n"};
  for (int round = 0; round < 60; ++round) {
    const Sandbox landed;
    const Sandbox patched;
    ChangeSet change;
    for (const auto& path : paths) {
      const FileChange file{below(4) == 0 ? Content() : text(), below(4) == 0 ? Content() : text()};
      if (file.before == file.after) continue;
      change[path] = file;
      if (file.before) landed.write(path, *file.before);
      if (file.before) patched.write(path, *file.before);
    }
    const std::string listing = "find . -name .regreen -prune -o -type f -exec cksum {} + | sort";
    const std::string before = landed.shell(listing);
    const Project project{landed.root(), landed.root()};
    const auto journal = must(Journal::open(project.state_folder()));
    const std::string run = must(journal->start_run());
    ASSERT_THAT(must(land(project, *journal, {run, "task"}, change)), IsEmpty());
    patched.write("../change.patch", must(unified_diff(change)));
    patched.shell("git apply --allow-empty --whitespace=nowarn ../change.patch");
    ASSERT_EQ(landed.shell(listing), patched.shell(listing)) << round;
    must(undo(project, *journal, run));
    ASSERT_EQ(landed.shell(listing), before) << round;
  }
}

TEST_F(Property, AStreamSplitAnywhereParsesAlike) {
  for (int round = 0; round < 5000; ++round) {
    const std::string bytes =
        some_of({"data: ", "data:", "event: e", ": c", "{", "é", "\n", "\n\n", "\r\n", "\r", "\xEF\xBB\xBF"}, 25);
    EventStream whole, split;
    Strings events;
    for (std::size_t at = 0, size = 0; at < bytes.size(); at += size)
      append(events, split.feed(bytes.substr(at, size = 1 + below(6))));
    ASSERT_EQ(events, whole.feed(bytes)) << bytes;
    ASSERT_EQ(split.finish(), whole.finish()) << bytes;
  }
}

TEST_F(Property, ShardsPartitionTheTasks) {
  const Notes project(0, kRewrite);
  Strings all;
  for (int number = 0; number < 25; ++number)
    project.write(all.emplace_back(fmt::format("notes/{}{}", number, some_of({"a", " ", "é", "-", "."}, 6))), "old\n");
  project.commit();
  for (const int count : {2, 7}) {
    Strings taken;
    for (int index = 1; index <= count; ++index) {
      const Ran ran = project.migrate({"--model", "none", "--dry-run", "--shard", fmt::format("{}/{}", index, count)});
      for (const auto& [target, status] : statuses_in(ran)) taken.push_back(target);
    }
    EXPECT_THAT(taken, ::testing::UnorderedElementsAreArray(all));
  }
}

}  // namespace
}  // namespace regreen
