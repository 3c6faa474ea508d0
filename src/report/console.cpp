#include "report/console.h"

#include <unistd.h>

#include "base/files.h"
#include "base/printable.h"
#include "report/json_report.h"
#include "report/terminal.h"

namespace regreen {

void print(const std::string& text) { write_to(stdout, text); }

Result<> write_output(const std::string& file, const std::string& text) {
  if (file == "-") {
    print(text);
    return {};
  }
  return write_file(fs::absolute(file), text).map_error([](const Error& error) {
    return Error{ErrorKind::usage, error.message};
  });
}

void complain(std::string_view message) {
  std::fflush(stdout);
  write_to(stderr, fmt::format("regreen: {}\n", printable(trim(message))));
}

void print_results(const Summary& summary, OutputFormat format, Json more_fields) {
  if (format == OutputFormat::json) {
    more_fields.update(json_of(summary));
    print(json_document(more_fields));
  } else {
    print(results_text(summary, Style::of(STDOUT_FILENO)));
  }
  for (const auto& error : errors_in(summary)) complain(error);
}

}  // namespace regreen
