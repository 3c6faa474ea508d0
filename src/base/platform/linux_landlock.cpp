// Write protection through Landlock: https://docs.kernel.org/userspace-api/landlock.html

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <linux/capability.h>
#include <future>

#include "base/platform.h"

namespace regreen::platform {
namespace {

// Older kernel headers lack these two constants.
constexpr std::uint64_t kRefer = 1ULL << 13;     // from version 2
constexpr std::uint64_t kTruncate = 1ULL << 14;  // from version 3

constexpr std::uint64_t kRightsOnFiles = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
constexpr std::uint64_t kRightsOnFolders =
    LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
    LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM | kRefer;

Result<> allow(const Descriptor& rules, const fs::path& path, std::uint64_t rights) {
  const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!place) return {};
  const landlock_path_beneath_attr rule{is_folder(path) ? rights : rights & kRightsOnFiles, place.get()};
  // EBADFD is for the kernel's own file systems, which Landlock does not restrict.
  if (syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0 || errno == EBADFD)
    return {};
  return system_failure("allow access to", path);
}

}  // namespace

WriteProtection write_protection() {
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  // Version 1 refuses every rename from one folder to another, which compilers need.
  if (version < 2) return WriteProtection::none;
  return version == 2 ? WriteProtection::all_but_truncation : WriteProtection::all;
}

Result<Descriptor> make_access_rules(const std::vector<fs::path>& writable, const std::vector<fs::path>& readable) {
  landlock_ruleset_attr handled{.handled_access_fs = kRightsOnFiles | kRightsOnFolders};
  if (write_protection() != WriteProtection::all) handled.handled_access_fs &= ~kTruncate;
  Descriptor rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!rules) return system_failure("create", "Landlock rules");
  for (const auto& path : writable) TRY(allow(rules, path, handled.handled_access_fs));
  for (const auto& path : readable) TRY(allow(rules, path, LANDLOCK_ACCESS_FS_READ_FILE));
  return rules;
}

Result<pid_t> start_restricted(const Descriptor& rules, const std::function<Result<pid_t>()>& start) {
  // The rules restrict the calling thread permanently, so use a temporary thread.
  const auto restrict_and_start = [&]() -> Result<pid_t> {
    // With these capabilities, root could read the API keys in regreen's environment through /proc. Other users lack
    // these capabilities anyway.
    for (const int capability : {CAP_SYS_ADMIN, CAP_PERFMON}) prctl(PR_CAPBSET_DROP, capability, 0, 0, 0);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_landlock_restrict_self, rules.get(), 0) != 0)
      return system_failure("apply", "Landlock rules");
    return start();
  };
  return std::async(std::launch::async, restrict_and_start).get();
}

}  // namespace regreen::platform
