// libFuzzer's way in. scripts/fuzz names the parser.

#include "base/process.h"
#include "fuzz/parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const auto parse = regreen::fuzzed_parsers().at(regreen::environment_variable("REGREEN_FUZZ"));
  parse({bytes, size});
  return 0;
}
