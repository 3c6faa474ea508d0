#include "fuzz/parsers.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

TEST(Corpus, EverySeedAndEveryFindingOfTheFuzzerIsRead) {
  for (const auto& [name, parse] : fuzzed_parsers()) {
    for (const auto& file : fs::directory_iterator(source_folder() / "tests/fuzz/corpus" / name))
      EXPECT_NO_THROW(parse(must(read_file(file)))) << file;
  }
}

}  // namespace
}  // namespace regreen
