#include "base/scratch.h"

#include <cstdlib>

namespace regreen {
namespace {

constexpr std::string_view kPrefix = "regreen-scratch-";
// Written once the folder is locked, so that a sweep never takes one that is still being made.
constexpr std::string_view kClaim = ".claimed";

Result<fs::path> temporary_folder() {
  std::error_code error;
  const fs::path named = fs::temp_directory_path(error);
  if (error) return fail(Fault::environment, "TMPDIR is not a usable folder: {}", error.message());
  return fs::canonical(named, error);
}

}  // namespace

Result<Scratch> Scratch::create() {
  std::string name = (TRY(temporary_folder()) / kPrefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return system_failure("create", name);
  Scratch scratch(name, TRY(lock(name, Sharing::exclusive)));
  TRY(write_file(scratch.path() / kClaim, ""));
  return scratch;
}

void Scratch::sweep() {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(temporary_folder().value_or(""), ignored)) {
    const fs::path& path = entry.path();
    if (!path.filename().string().starts_with(kPrefix) || !is_file(path / kClaim)) continue;
    if (const Descriptor abandoned = lock_if_free(path, Sharing::exclusive)) remove_tree(path);
  }
}

Scratch::~Scratch() {
  if (in_use_) remove_tree(path_);
}

}  // namespace regreen
