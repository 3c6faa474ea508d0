// Preloaded into regreen, this makes its Nth change to the files under a folder go wrong.
// INJECT is "KIND N FOLDER". Once the fault has struck, there is a file FOLDER/struck.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace {

enum class Step { takes_room, renames, other };

struct Plan {
  std::string kind, folder;
  int at = 0;

  Plan() {
    const char* given = std::getenv("INJECT");
    std::istringstream(given != nullptr ? given : "") >> kind >> at >> folder;
  }
};

// The programs that regreen starts are left alone.
[[gnu::constructor]] void spare_children() { unsetenv("LD_PRELOAD"); }

// Sets errno where the step is to fail. A disk that is full stays so.
bool goes_wrong(Step step, const std::string& path) {
  static const Plan& plan = *new Plan();  // never destroyed, since streams are still written at exit
  static std::atomic<int> steps = 0;
  const bool counts = plan.kind == "kill" || step == (plan.kind == "full" ? Step::takes_room : Step::renames);
  if (!counts || !path.starts_with(plan.folder + "/")) return false;
  const int number = ++steps;
  if (number < plan.at || (number > plan.at && plan.kind != "full")) return false;
  std::ofstream(plan.folder + "/struck").close();
  if (plan.kind == "kill") std::raise(SIGKILL);
  errno = plan.kind == "full" ? ENOSPC : EIO;
  return true;
}

bool goes_wrong(Step step, int descriptor) {
  std::error_code ignored;
  return goes_wrong(step, std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored));
}

}  // namespace

// Each stands in front of the C library's function of the same name.
#define INTERCEPT(result, name, step, subject, parameters, ...)           \
  extern "C" result inject_##name parameters __asm__(#name);              \
  result inject_##name parameters {                                       \
    static void* const real = dlsym(RTLD_NEXT, #name);                    \
    if (goes_wrong(Step::step, subject)) return -1;                       \
    return reinterpret_cast<decltype(&inject_##name)>(real)(__VA_ARGS__); \
  }

INTERCEPT(ssize_t, write, takes_room, file, (int file, const void* bytes, size_t size), file, bytes, size)
INTERCEPT(ssize_t, pwrite64, takes_room, file, (int file, const void* bytes, size_t size, off64_t at), file, bytes,
          size, at)
INTERCEPT(int, fsync, takes_room, file, (int file), file)
INTERCEPT(int, fdatasync, takes_room, file, (int file), file)
INTERCEPT(int, mkdir, takes_room, path, (const char* path, mode_t mode), path, mode)
INTERCEPT(int, link, takes_room, to, (const char* from, const char* to), from, to)
INTERCEPT(int, rename, renames, to, (const char* from, const char* to), from, to)
INTERCEPT(int, ftruncate64, other, file, (int file, off64_t size), file, size)
INTERCEPT(int, fchmod, other, file, (int file, mode_t mode), file, mode)
INTERCEPT(int, unlink, other, path, (const char* path), path)
INTERCEPT(int, remove, other, path, (const char* path), path)
INTERCEPT(int, rmdir, other, path, (const char* path), path)
