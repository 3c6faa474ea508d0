#include "safety/recipe.h"

namespace regreen {
namespace {

// AddressSanitizer reserves terabytes of address space.
#ifdef __SANITIZE_ADDRESS__
constexpr std::string_view kMemoryLimit;
#else
constexpr std::string_view kMemoryLimit = "ulimit -v 1000000;";
#endif

TEST(Summary, CountsCaveatsHoweverManyTasksThereAre) {
  FileTexts files;
  for (int i = 0; i < 26; ++i) files[fmt::format("src/{}.txt", i)] = "old_name\n";
  const Sandbox sandbox(with_recipe(kRewrite, files));
  EXPECT_EQ(migrate(sandbox).json()["caveats"][0]["targets"].size(), 26U);
  EXPECT_THAT(regreen(sandbox, {"report"}).out, HasSubstr("26 files with caveats\n   26  the recipe has no checks"));
  EXPECT_THAT(regreen(sandbox, {"report", "--markdown", "-"}).out, HasSubstr("Caveats:\n- 26 files"));
}

TEST(Summary, NamesMatchingFilesThatWereSkipped) {
  const Sandbox sandbox(with_recipe(kRewrite, {{"src/in/a.txt", "old_name\n"},
                                               {"src/in/venv/b.txt", "old_name\n"},
                                               {"src/in/venv/other.txt", "nothing to do\n"},
                                               {"src/in/c.txt", std::string("old_name\0", 9)},
                                               {"src/in/d.key", "old_name\n"},
                                               {"src/out/e.txt", "old_name\n"}}));
  sandbox.commit();
  sandbox.shell("git sparse-checkout set r src/in");
  const Ran ran = migrate(sandbox);
  EXPECT_THAT(ran.json()["skipped"].get<Strings>(),
              ::testing::UnorderedElementsAre(HasSubstr("venv/b.txt"), HasSubstr("c.txt"), HasSubstr("d.key"),
                                              HasSubstr("out/e.txt")));
  EXPECT_THAT(regreen(sandbox, {"report"}).out, HasSubstr("out/e.txt is outside the sparse checkout"));
}

TEST(DamagedJournal, HasARemedyThatWorksAndDoctorSeesIt) {
  const Sandbox sandbox(with_recipe(kRewrite, {{"src/a.txt", "old_name\n"}}));
  migrate(sandbox, {}, {"--dry-run"});
  sandbox.shell("truncate -s 20000 .regreen/journal.db");
  EXPECT_THAT(migrate(sandbox).err, HasSubstr("Move .regreen/journal.db* away"));
  const Ran doctor = regreen(sandbox, {"doctor", "--model", "none"});
  EXPECT_EQ(doctor.status, 3);
  EXPECT_THAT(doctor.out, HasSubstr("is damaged"));
  sandbox.shell("mv .regreen/journal.db* ..");
  EXPECT_EQ(migrate(sandbox).outcome(), "accepted");
}

TEST(Limits, ADenseSourceIsHandledOrRefusedByNameInOneGigabyte) {
  for (const auto& [rows, expected] : {std::pair(27'000, "accepted"), {215'000, "a.py is over the limit"}}) {
    std::string text = "old_name(1)\nD = [\n";
    for (int i = 0; i < rows; ++i) text += "  [1, 2, 3, 4, 5, 6, 7, 8],\n";
    const Sandbox sandbox(with_recipe(kRewrite, {{"src/a.py", text + "]\n"}}));
    EXPECT_THAT(sandbox.shell(fmt::format("{} {} migrate r src --model none 2>&1 || true", kMemoryLimit,
                                          regreen_command(sandbox, {}).arguments.front())),
                HasSubstr(expected));
  }
}

TEST(Limits, DeeplyDottedTomlIsRefusedAndDotsInTextAreNot) {
  std::string dotted;
  for (int i = 0; i < 100'000; ++i) dotted += "a.";
  for (const auto& text : {dotted + "a = 1", "[" + dotted + "a]", "x = {" + dotted + "a = 1}"}) {
    const Ran ran = regreen(Sandbox(FileTexts{{"regreen.toml", text}}), {"doctor"});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("regreen.toml: its dotted keys nest too deeply"));
  }
  const Sandbox sandbox(with_recipe(fmt::format("{} # {}\nprompt = \"\"\"\n{}\"\"\"", kRewrite, dotted, dotted),
                                    {{"src/a.txt", "old_name\n"}}));
  EXPECT_EQ(migrate(sandbox).outcome(), "accepted");
}

}  // namespace
}  // namespace regreen
