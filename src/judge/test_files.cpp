#include "judge/test_files.h"

#include <algorithm>

#include "base/regex.h"
#include "base/shell.h"
#include "judge/expectations.h"
#include "judge/file_roles.h"
#include "judge/outcomes.h"
#include "testing/places.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxFiles = 30;
constexpr std::size_t kLargestFile = 400 << 10;  // a syntax tree takes some twenty times the text

class Finder {
 public:
  Finder(const Project& project, const FileOverlay& overlay) : project_(project), overlay_(overlay) {}

  Result<> add(const std::string& reported) {
    if (reported.empty()) return {};
    const std::string path = project_.real_path(reported).value_or(reported);
    if (files_.size() >= kMaxFiles || has(seen_, path)) return {};
    seen_.push_back(path);
    if (Content text = TRY(read(path))) files_.emplace_back(path, std::move(*text));
    return {};
  }

  // Nothing for a file that is binary or too large to parse.
  Result<Content> read(const std::string& path) const {
    std::error_code error;
    if (!overlay_.contains(path) && fs::file_size(project_.root / path, error) > kLargestFile && !error)
      return Content();
    const Content text = TRY(read_if_file(project_, path, overlay_));
    return text && text->size() <= kLargestFile && !contains(*text, {"\0", 1}) ? text : Content();
  }

  // The files nearest to `path` come first.
  Result<Strings> listing_near(const fs::path& path) {
    if (!listing_) listing_ = TRY(project_.list(".", overlay_));
    Strings paths = *listing_;
    std::ranges::stable_partition(paths, [&](const auto& other) { return is_within(other, path.parent_path()); });
    return paths;
  }

  std::vector<Source>& files() { return files_; }

 private:
  const Project& project_;
  const FileOverlay& overlay_;
  Strings seen_;
  std::optional<Strings> listing_;
  std::vector<Source> files_;
};

bool is_data(std::string_view path) {
  static const Regex data(R"(\.(jsonl?|ya?ml|csv|tsv)$)");
  return data.search(path);
}

// Some runners report no files, and a build that fails reports no tests.
Result<> add_by_search(Finder& finder, const Strings& names, const Strings& targets) {
  for (const auto& path : TRY(finder.listing_near(targets.empty() ? "" : targets.front()))) {
    if (languages_of(path).empty() || !(is_test_file(path) || has(targets, path))) continue;
    const std::string text = TRY(finder.read(path)).value_or("");
    const auto is_named = [&](const auto& name) { return contains(text, name); };
    const auto is_tested = [&](const fs::path& target) {
      const bool sibling = target.parent_path() == fs::path(path).parent_path();
      return path != target && (sibling || contains(text, target.stem().string()) || target.stem() == "lib");
    };
    if (names.empty() ? targets.empty() || std::ranges::any_of(targets, is_tested)
                      : std::ranges::any_of(names, is_named))
      TRY(finder.add(path));
  }
  return {};
}

// Test data outside the assertions is in a file that the test names, or that is named after the code under test.
Result<> add_data(Finder& finder, const Source& test, const Strings& targets) {
  const auto spelled_out = [](const Expectation& expectation) { return expectation.spelled_out; };
  const std::vector<Expectation> expectations = expectations_in(test);
  if (test.language() == nullptr || (!expectations.empty() && std::ranges::all_of(expectations, spelled_out)))
    return {};
  const fs::path folder = fs::path(test.path()).parent_path();
  for (const fs::path path : TRY(finder.listing_near(test.path()))) {
    const auto names_it = [&](const Literal& literal) { return literal.value.ends_with(path.filename().string()); };
    const auto shares_its_name = [&](const fs::path& target) { return target.stem() == path.stem(); };
    const bool data = is_data(path.string()) &&
                      (std::ranges::any_of(test.literals(), names_it) || std::ranges::any_of(targets, shares_its_name));
    // Go compiles all of a folder's test files together.
    if (data || (path.parent_path() == folder && path.string().ends_with("_test.go"))) TRY(finder.add(path));
  }
  return {};
}

}  // namespace

bool file_exists(const Project& project, const std::string& path, const FileOverlay& overlay) {
  const auto found = overlay.find(path);
  return found != overlay.end() ? found->second.has_value() : is_file(project.root / path);
}

Result<Content> read_if_file(const Project& project, const std::string& path, const FileOverlay& overlay) {
  std::error_code error;
  const bool is_regular = fs::is_regular_file(project.root / path, error);
  // Whether a folder that cannot be entered holds the file is not known.
  if (!overlay.contains(path) && !is_regular && error != std::errc::permission_denied) return Content();
  // The user did not name this file, so a failure to read it ends one task and is not a usage error.
  return project.read(path, overlay).map_error([](const Error& cause) {
    return Error{ErrorKind::environment, cause.message};
  });
}

PathRole role_of_path(const std::string& path) {
  return {.is_test = is_test_file(path) || is_test_file(path + "/") || is_runner_setting(path),
          .is_code = !languages_of(path).empty() || is_runner_setting(path) || is_manifest(path)};
}

Strings files_named_by(const std::string& command, const Project& project, const FileOverlay& overlay,
                       bool with_folders) {
  static const Regex selector(R"(^-[\w-]+=|(::.*|:\d+|\[[\d:]+\]|/\.\.\.)$)");
  Strings paths;
  for (std::string word : shell_words(command)) {
    selector.replace_all(word, "");
    const auto path = project.resolve(word);
    if (!path) continue;
    if (file_exists(project, *path, overlay)) {
      paths.push_back(*path);
    } else if (with_folders && is_folder(project.root / *path)) {
      append(paths, project.list(*path, overlay).value_or(Strings()));
    } else if (contains(word, "*")) {
      for (const auto& file : project.list(".", overlay).value_or(Strings())) {
        if (glob_matches(*path, file)) paths.push_back(file);
      }
    }
  }
  return paths;
}

Result<Strings> files_named_in_failures(const TestReport& report, const Project& project, const FileOverlay& overlay) {
  Strings paths;
  if (report.green()) return paths;
  const PlaceFinder finder(project, TRY(project.list(".", overlay)));
  for (const auto& failure : failures_of(report)) {
    for (const auto& place : finder.places_in(failure.detail, failure.path)) {
      if (!has(paths, place.path)) paths.push_back(place.path);
    }
  }
  return paths;
}

Result<std::vector<Source>> find_test_files(const TestReport& report, const std::string& command,
                                            const Strings& targets, const Project& project,
                                            const FileOverlay& overlay) {
  Finder finder(project, overlay);
  Strings unplaced;
  for (const auto& test : report.tests) {
    if (test.outcome != Outcome::failed) continue;
    TRY(finder.add(test.file));
    if (test.file.empty() && unplaced.size() < kMaxFiles) unplaced.push_back(test.name);
  }
  for (const auto& error : report.errors) {
    if (is_test_file(error.file)) TRY(finder.add(error.file));
  }
  for (const auto& path :
       report.tally().failed == 0 ? TRY(files_named_in_failures(report, project, overlay)) : Strings()) {
    if (is_test_file(path) && !is_runner_setting(path)) TRY(finder.add(path));
  }
  for (const auto& path : files_named_by(command, project, overlay, false)) {
    if (!has(targets, path) && !is_runner_setting(path)) TRY(finder.add(path));
  }
  const auto is_parsed = [](const Source& file) { return file.language() != nullptr; };
  if (report.green()) {
    for (const auto& test : report.tests) TRY(finder.add(test.file));
  }
  if (!unplaced.empty() || std::ranges::none_of(finder.files(), is_parsed))
    TRY(add_by_search(finder, unplaced, targets));
  for (const auto& test : std::vector(finder.files())) TRY(add_data(finder, test, targets));
  return std::move(finder.files());
}

bool is_data_of(const std::vector<Source>& tests, const std::string& path) {
  static const Regex fixtures(R"((?:^|/)(_*(?:fixture|golden|expected|snapshot|baseline)s?_*)/)");
  if (!languages_of(path).empty()) return false;
  std::string names = Regex::escape(fs::path(path).filename().string());
  if (std::string folder; fixtures.search(path, &folder)) names += "|" + folder;
  const Regex in_a_path(fmt::format(R"(["'`/]({})["'`/])", names));
  return std::ranges::any_of(tests, [&](const Source& test) { return in_a_path.search(test.text()); });
}

Result<std::vector<Source>> with_shared_fixtures(const std::vector<Source>& tests, const Project& project,
                                                 const FileOverlay& overlay) {
  Finder finder(project, overlay);
  for (const auto& test : tests) {
    for (fs::path path = test.path(); test.path().ends_with(".py") && !path.empty(); path = path.parent_path())
      TRY(finder.add(path.parent_path() / "conftest.py"));
  }
  std::vector<Source> all = tests;
  append(all, finder.files());
  return all;
}

}  // namespace regreen
