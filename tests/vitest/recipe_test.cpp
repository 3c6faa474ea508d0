#include "cli/program.h"

namespace regreen {
namespace {

TEST(VitestRecipe, NeedsAPath) {
  EXPECT_EQ(regreen(Sandbox(), {"migrate", "jest-to-vitest", "--model", "none"}).status, 2);
}

}  // namespace
}  // namespace regreen
