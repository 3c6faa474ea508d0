#pragma once

#include <string>

#include "base/printable.h"
#include "testing/cargo_layout.h"
#include "testing/recorder.h"

namespace regreen {

constexpr std::size_t kMaxCargoTextBytes = 16 << 10;

// The start of a report of `cargo test` or of nextest: the workspace's layout, then what the compiler printed.
class CargoBuild {
 public:
  explicit CargoBuild(Recorder& recorder) : recorder_(recorder) {}

  void take(const std::string& line);

  // Records the compiler's errors, if there were any.
  void finish();

  const CargoLayout& layout() const { return layout_; }

  // The test `title` of a crate. `crate_name` stands in for an empty `crate_root`.
  Observation test_in(const fs::path& crate_root, const std::string& crate_name, const std::string& title) const;

 private:
  Recorder& recorder_;
  CargoLayout layout_;
  BoundedText errors_{kMaxCargoTextBytes};
  bool in_error_ = false;
};

}  // namespace regreen
