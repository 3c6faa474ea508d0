#pragma once

#include <optional>

#include "judge/test_files.h"

namespace regreen {

// Reads the project's files for code that loads them on demand and cannot return an error. The caller must call
// check() before it trusts what was derived from them.
class LazyReader {
 public:
  explicit LazyReader(Project project) : project_(std::move(project)) {}

  Content read(const std::string& path, const FileOverlay& overlay) {
    auto content = read_if_file(project_, path, overlay);
    if (content) return std::move(*content);
    if (!error_) error_ = content.error();
    return std::nullopt;
  }

  // Fails, naming the file, if any read has failed.
  Result<> check() const { return error_ ? tl::unexpected(*error_) : Result<>(); }

 private:
  Project project_;
  std::optional<Error> error_;
};

}  // namespace regreen
