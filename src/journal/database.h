#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"

struct sqlite3;

namespace regreen {

// A SQLite connection in which every value is a string of bytes or NULL.
class Database {
 public:
  using Row = std::vector<Content>;

  static Result<Database> open(const fs::path& path);

  Result<std::vector<Row>> query(const std::string& statement, const Row& parameters = {});

  // Several statements, with no parameters and no rows.
  Result<> execute(std::string_view script);

  Result<> transaction(const std::function<Result<>()>& body);

  Result<> check_integrity();

  // Fails if the database file was removed. Writes to a removed file would succeed, and be lost.
  Result<> check_not_removed() const;

 private:
  tl::unexpected<Error> failure() const;

  fs::path path_;
  std::shared_ptr<sqlite3> connection_;
};

// What the user can do about a journal that cannot be read.
constexpr std::string_view kDamagedJournalRemedy =
    "Move .regreen/journal.db* away to start a new journal. Your files stay as they are; earlier runs can then "
    "no longer be shown, resumed or undone";

}  // namespace regreen
