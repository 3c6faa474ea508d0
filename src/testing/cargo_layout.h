#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/text.h"

namespace regreen {

// Where the sources of a Cargo workspace are. The output of `cargo test` leaves that out.
class CargoLayout {
 public:
  CargoLayout() = default;
  explicit CargoLayout(std::string_view metadata);

  const fs::path& root() const { return root_; }

  // The root source file of the crate that Cargo prints as `source` and builds into `program`. Empty unless exactly one
  // crate matches.
  fs::path crate_root(std::string_view source, std::string_view program) const;

  // The same, from nextest's id for the crate's test program.
  fs::path crate_root(std::string_view binary_id) const;

  // nextest's ids for the crates of `package` that are built into `program`. A library and a binary may share a name.
  Strings binary_ids(std::string_view package, std::string_view program) const;

  // The files that may hold a test of that crate, going by its module path, the likeliest first.
  static std::vector<fs::path> files_for(const fs::path& crate_root, std::string_view test);

 private:
  struct Target {
    std::string program;
    std::string source;
    std::string package;
    std::string binary_id;
  };

  fs::path root_;
  std::vector<Target> targets_;
};

}  // namespace regreen
