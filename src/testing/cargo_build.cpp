#include "testing/cargo_build.h"

#include "base/regex.h"

namespace regreen {

void CargoBuild::take(const std::string& line) {
  if (line.starts_with(R"({"packages":)")) layout_ = CargoLayout(line);
  in_error_ = line.starts_with("error") || (in_error_ && !line.empty());
  if (in_error_) errors_.append(line + "\n");
}

void CargoBuild::finish() {
  static const Regex place(R"(--> (.+\.rs):\d+)");
  const std::string text = errors_.text();
  if (std::string file; place.search(text, &file)) recorder_.error((layout_.root() / file).string(), text);
}

Observation CargoBuild::test_in(const fs::path& crate_root, const std::string& crate_name,
                                const std::string& title) const {
  Observation test{.title = (crate_root.empty() ? crate_name : recorder_.project_path(crate_root)) + "::" + title,
                   .name = title.substr(title.rfind(':') + 1),
                   .selector = title,
                   .title_is_id = true};
  for (const auto& file : CargoLayout::files_for(crate_root, title)) {
    if (test.file.empty() && recorder_.has_file(recorder_.project_path(file))) test.file = file;
  }
  return test;
}

}  // namespace regreen
