#include "journal/database.h"

#include <sqlite3.h>

namespace regreen {

Result<Database> Database::open(const fs::path& path) {
  constexpr int kWaitMilliseconds = 30'000;  // for another regreen in the same project
  sqlite3* connection = nullptr;
  const int status = sqlite3_open(path.c_str(), &connection);
  Database database;
  database.path_ = path;
  database.connection_.reset(connection, sqlite3_close);
  if (status != SQLITE_OK) return database.failure();
  sqlite3_busy_timeout(connection, kWaitMilliseconds);
  return database;
}

Result<std::vector<Database::Row>> Database::query(const std::string& statement, const Row& parameters) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), statement.c_str(), -1, &prepared, nullptr) != SQLITE_OK) return failure();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> finalizer(prepared, sqlite3_finalize);
  for (int index = 1; const Content& value : parameters) {
    if (value) sqlite3_bind_text64(prepared, index, value->data(), value->size(), SQLITE_STATIC, SQLITE_UTF8);
    ++index;
  }
  std::vector<Row> rows;
  int status = 0;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    Row& row = rows.emplace_back(sqlite3_column_count(prepared));
    for (int column = 0; Content & value : row) {
      if (const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(prepared, column))) {
        value.emplace(bytes, sqlite3_column_bytes(prepared, column));
      }
      ++column;
    }
  }
  if (status != SQLITE_DONE) return failure();
  return rows;
}

Result<> Database::execute(std::string_view script) {
  if (sqlite3_exec(connection_.get(), std::string(script).c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    return failure();
  }
  return {};
}

Result<> Database::transaction(const std::function<Result<>()>& body) {
  TRY(execute("BEGIN IMMEDIATE"));
  Result<> result = body().and_then([&] { return execute("COMMIT"); });
  if (!result) std::ignore = execute("ROLLBACK");
  return result;
}

Result<> Database::check_integrity() {
  const std::string verdict = TRY(query("PRAGMA quick_check(1)")).at(0).at(0).value_or("");
  if (verdict == "ok") return {};
  return fail(ErrorKind::environment, "{} is damaged. {}", path_.string(), kDamagedJournalRemedy);
}

Result<> Database::check_not_removed() const {
  int has_moved = 0;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
  if (has_moved == 0) return {};
  return fail(ErrorKind::environment,
              "{} was removed during the run, so a change to your files could not be undone, and none was made",
              path_.string());
}

tl::unexpected<Error> Database::failure() const {
  if (const int code = sqlite3_errcode(connection_.get()); code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
    return fail(ErrorKind::environment, "{} is damaged ({}). {}", path_.string(), sqlite3_errmsg(connection_.get()),
                kDamagedJournalRemedy);
  }
  return fail(ErrorKind::environment, "cannot use {}: {}", path_.string(), sqlite3_errmsg(connection_.get()));
}

}  // namespace regreen
