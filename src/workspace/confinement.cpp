#include "workspace/confinement.h"

#include "base/platform.h"
#include "workspace/credentials.h"
#include "workspace/mounts.h"

namespace regreen {
namespace {

using Paths = std::vector<fs::path>;

// Semaphores and shared memory live in /dev/shm.
const Paths kWritableDevices = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom",
                                "/dev/tty",  "/dev/ptmx", "/dev/pts",  "/dev/shm"};

// Landlock has only allow rules, so to hide a path, allow its siblings and the siblings of each ancestor.
void add_all_but(const Paths& hidden, const fs::path& path, Paths& readable) {
  std::error_code ignored;
  if (std::ranges::count(hidden, path) > 0 || fs::is_symlink(path, ignored)) return;
  if (std::ranges::none_of(hidden, [&](const auto& secret) { return is_within(secret, path); }))
    return readable.push_back(path);
  for (const auto& entry : fs::directory_iterator(path, ignored)) add_all_but(hidden, entry, readable);
}

Result<Strings> bubblewrap_command(const Project& project, const fs::path& scratch, const Strings& exposed_paths) {
  Strings arguments = {"bwrap",
                       "--unshare-pid",
                       "--die-with-parent",
                       "--ro-bind",
                       "/",
                       "/",
                       "--dev",
                       "/dev",
                       "--proc",
                       "/proc",
                       "--bind",
                       scratch,
                       scratch};
  for (const auto& given : exposed_paths) append(arguments, {"--bind", canonical_path(given), canonical_path(given)});
  append(arguments, TRY(mounts_over_credentials(project, scratch, exposed_paths)));
  return arguments;
}

}  // namespace

Result<Confinement> Confinement::open(const Project& project, const fs::path& scratch, const Strings& exposed_paths) {
  Confinement confinement;
  // Unlike Landlock, a read-only mount also protects modes and timestamps.
  if (find_program("bwrap")) {
    confinement.bubblewrap_ = TRY(bubblewrap_command(project, scratch, exposed_paths));
    Command probe{.arguments = {"true"}, .folder = scratch};
    confinement.apply(probe);
    confinement.refuses_every_write_ = TRY(run(probe, {.limits = {Seconds(30)}})).ok();
    if (confinement.refuses_every_write_) return confinement;
    confinement.bubblewrap_.clear();
  }
  const platform::WriteProtection protection = platform::write_protection();
  if (protection == platform::WriteProtection::none) return confinement;
  Paths writable = kWritableDevices;
  writable.push_back(scratch);
  for (const auto& given : exposed_paths) writable.push_back(canonical_path(given));
  Paths readable;
  add_all_but(home_credentials(project, exposed_paths), "/", readable);
  confinement.rules_ = TRY(platform::make_access_rules(writable, readable));
  confinement.refuses_every_write_ = protection == platform::WriteProtection::all;
  return confinement;
}

void Confinement::apply(Command& command) const {
  if (rules_) command.access_rules = &rules_;
  if (bubblewrap_.empty()) return;
  Strings arguments = bubblewrap_;
  append(arguments, {"--chdir", command.folder, "--"});
  append(arguments, command.arguments);
  command.arguments = std::move(arguments);
}

}  // namespace regreen
