#pragma once

#include <vector>

#include "base/files.h"
#include "base/text.h"

namespace regreen {

// A file that users write: settings, a recipe or a case. Each error names its line.
class TomlFile {
 public:
  struct Key {
    std::string table;  // empty at the top of the file
    std::string name;   // with dashes, however it was written
    Strings values;     // as they would be given to a flag
    enum class Kind { text, number, flag, list } kind = Kind::text;
    std::string place;  // FILE:LINE
  };

  static Result<TomlFile> read(const fs::path& path);

  const std::vector<Key>& keys() const { return keys_; }

  // These are for a file with no tables. A key that is left out is empty, or false.
  Result<> check_keys(const Strings& known) const;
  Result<std::string> text(std::string_view name) const;
  Result<Strings> list(std::string_view name) const;
  Result<bool> flag(std::string_view name) const;
  std::string place(std::string_view name) const;

 private:
  Result<Strings> values_of(std::string_view name, Key::Kind kind, std::string_view wanted) const;

  fs::path file_;
  std::vector<Key> keys_;
};

// "; did you mean --model?", or "" if nothing is close.
std::string suggestion(std::string_view word, const Strings& known, std::string_view prefix = "");

}  // namespace regreen
