#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/interrupt.h"
#include "base/text.h"

namespace regreen {
namespace {

constexpr off_t kMaxFileBytes = 16 << 20;

// Writes to `destination`, but names `path` in errors.
Result<Descriptor> write_new(const fs::path& path, const fs::path& destination, std::string_view bytes,
                             mode_t mode = 0666) {
  TRY(make_folders(destination.parent_path()));
  Descriptor file(open(destination.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
  if (!file) return system_failure("write", path);
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0) return system_failure("write", path);
    bytes.remove_prefix(written);
  }
  return file;
}

Result<> write_and_rename(const fs::path& temporary, const fs::path& path, std::string_view bytes,
                          Durability durability, Mode mode) {
  if (!mode) mode = mode_of(path);
  // A private file must not be readable by others while it is written.
  const Descriptor file = TRY(write_new(path, temporary, bytes, mode ? 0600 : 0666));
  // Only root may change a file's owner, so EPERM is ignored.
  if (struct stat old{};
      stat(path.c_str(), &old) == 0 && fchown(file.get(), old.st_uid, old.st_gid) != 0 && errno != EPERM)
    return system_failure("write", path);
  if (mode && fchmod(file.get(), static_cast<mode_t>(*mode)) != 0 && errno != EPERM)
    return system_failure("write", path);
  if (durability == Durability::durable && fsync(file.get()) != 0) return system_failure("write", path);
  if (rename(temporary.c_str(), path.c_str()) != 0) return system_failure("write", path);
  return {};
}

bool try_lock(const Descriptor& file, Sharing sharing) {
  return flock(file.get(), (sharing == Sharing::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0;
}

}  // namespace

Result<Content> read_if_present(const fs::path& path) {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return Content();
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return system_failure("read", path);
  if (!S_ISREG(status.st_mode)) return fail(ErrorKind::usage, "{} is not a file", path.string());
  if (status.st_size > kMaxFileBytes) {
    return fail(ErrorKind::usage, "{} is over the limit of {} MB for a file", path.string(), kMaxFileBytes >> 20);
  }
  std::string bytes(status.st_size, '\0');
  std::size_t filled = 0;
  while (const ssize_t count = read(file.get(), bytes.data() + filled, bytes.size() - filled)) {
    if (count < 0) return system_failure("read", path);
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

Result<std::string> read_file(const fs::path& path) {
  Content content = TRY(read_if_present(path));
  if (!content) return fail(ErrorKind::usage, "{}: no such file", path.string());
  return std::move(*content);
}

Result<> write_file(const fs::path& path, std::string_view bytes) {
  TRY(write_new(path, path, bytes));
  return {};
}

Mode mode_of(const fs::path& path) {
  std::error_code absent;
  const fs::perms permissions = fs::status(path, absent).permissions();
  return absent ? Mode() : permissions;
}

Result<> replace_file(const fs::path& path, const Content& content, Durability durability, Mode mode) {
  // The name is deterministic, so that restoring the file after a crash also removes the leftover temporary file. It is
  // a hash, since the file's own name may be too long for a suffix.
  const fs::path temporary =
      path.parent_path() / fmt::format(".regreen-new-{:x}", stable_hash(path.filename().string()));
  unlink(temporary.c_str());
  if (!content) {
    if (unlink(path.c_str()) != 0 && errno != ENOENT) return system_failure("remove", path);
    return {};
  }
  Result<> result = write_and_rename(temporary, path, *content, durability, mode);
  if (!result) unlink(temporary.c_str());
  return result;
}

Result<> make_folders(const fs::path& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  if (!error) return {};
  errno = error.value();
  return system_failure("create", path);
}

void remove_tree(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(fs::symlink_status(path, error))) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
    for (const auto& entry : fs::directory_iterator(path, error)) remove_tree(entry.path());
  }
  fs::remove(path, error);
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path canonical_path(const fs::path& path) {
  std::error_code absent;
  return path.empty() ? path : fs::canonical(path, absent);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto rest = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first;
  return rest == folder.end() || rest->empty();
}

fs::path temporary_folder() {
  std::error_code unusable;
  return canonical_path(fs::temp_directory_path(unusable));
}

std::string temporary_folder_is_full() {
  return fmt::format("the temporary folder {} is full: free some space, or point TMPDIR at another disk",
                     temporary_folder().string());
}

tl::unexpected<Error> system_failure(std::string_view action, const fs::path& path) {
  const int number = errno;
  std::string cause = std::generic_category().message(number);
  if ((number == ENOSPC || number == EDQUOT) && is_within(path, temporary_folder()))
    cause += "; " + temporary_folder_is_full();
  return fail(ErrorKind::environment, "cannot {} {}: {}", action, path.string(), cause);
}

Result<Descriptor> lock(const fs::path& path, Sharing sharing) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  while (!file || !try_lock(file, sharing)) {
    if (errno != EWOULDBLOCK) return system_failure("lock", path);
    TRY(sleep_for(Seconds(0.01)));
  }
  return file;
}

Descriptor lock_if_free(const fs::path& path, Sharing sharing) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && try_lock(file, sharing) ? std::move(file) : Descriptor();
}

}  // namespace regreen
