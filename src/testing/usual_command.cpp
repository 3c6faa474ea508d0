#include "base/shell.h"
#include "testing/fields.h"
#include "testing/run_tests.h"

namespace regreen {
namespace {

class Folder {
 public:
  explicit Folder(fs::path path) : path_(std::move(path)) {}

  bool has(const char* file) const { return is_file(path_ / file); }
  std::string text_of(const char* file) const {
    auto text = has(file) ? read_file(path_ / file) : "";
    if (text) return std::move(*text);
    error_ = text.error();
    return "";
  }
  const std::optional<Error>& read_error() const { return error_; }
  bool mentions(const char* file, std::string_view word) const { return contains(text_of(file), word); }

  // Searches three levels of `below`, or only the top level if `below` is ".".
  bool has_file_like(const char* below, std::string_view glob) const {
    std::error_code error;
    fs::recursive_directory_iterator entry(path_ / below, error);
    for (; !error && entry != end(entry); entry.increment(error)) {
      if (glob_matches(glob, entry->path().filename().string())) return true;
      if (entry.depth() >= 2 || std::string_view(below) == ".") entry.disable_recursion_pending();
    }
    return false;
  }

 private:
  fs::path path_;
  mutable std::optional<Error> error_;
};

using Guess = std::optional<std::string>;

Guess for_ruby(const Folder& folder) {
  const std::string bundled = folder.has("Gemfile") ? "bundle exec " : "";
  if (folder.has(".rspec") || folder.has_file_like("spec", "*_spec.rb")) return bundled + "rspec";
  if (!folder.has_file_like("test", "{*_test,test_*}.rb")) return {};
  if (folder.has("bin/rails")) return "bin/rails test";
  if (folder.has("Rakefile")) return bundled + "rake test";
  return bundled + R"(ruby -Ilib -Itest -e 'Dir["test/**/{*_test,test_*}.rb"].each { |file| require "./#{file}" }')";
}

Guess for_python(const Folder& folder) {
  constexpr std::string_view kTests = "{test_*,*_test,conftest}.py";
  const bool configured = folder.has("pytest.ini") || folder.mentions("pyproject.toml", "[tool.pytest") ||
                          folder.mentions("setup.cfg", "[tool:pytest]") || folder.mentions("tox.ini", "[pytest]");
  std::string python = "python3";
  if (folder.has("poetry.lock")) python = "poetry run python";
  if (folder.has("uv.lock")) python = "uv run python";
  if (folder.has(".venv/bin/python")) python = ".venv/bin/python";
  if (!configured && folder.has("manage.py")) return python + " manage.py test";
  if (configured || folder.has_file_like(".", kTests) || folder.has_file_like("tests", kTests) ||
      folder.has_file_like("test", kTests)) {
    return python + " -m pytest";
  }
  return {};
}

Guess for_node(const Folder& folder) {
  const Json package = parse_json(folder.text_of("package.json"));
  const std::string script = package.contains("scripts") ? text_at(package["scripts"], "test") : "";
  if (!script.empty() && !contains(script, "no test specified")) {
    if (folder.has("pnpm-lock.yaml")) return "pnpm test";
    return folder.has("yarn.lock") ? "yarn test" : "npm test";
  }
  if (folder.mentions("package.json", "\"vitest\"")) return "npx vitest run";
  if (folder.mentions("package.json", "\"jest\"")) return "npx jest";
  if (folder.mentions("package.json", "\"mocha\"")) return "npx mocha";
  if (folder.mentions("package.json", "\"tape\"") && folder.has_file_like("test", "*.js")) {
    return "npx tape 'test/**/*.js'";
  }
  if (folder.has_file_like(".", "*.test.{js,mjs,cjs}") || folder.has_file_like("test", "*.{js,mjs,cjs}")) {
    return "node --test";
  }
  return {};
}

Guess for_compiled(const Folder& folder) {
  if (folder.has("go.mod")) return "go test ./...";
  if (folder.has("Cargo.toml")) return "cargo test";
  if (folder.has("pom.xml")) return folder.has("mvnw") ? "./mvnw test" : "mvn test";
  if (folder.has("gradlew")) return "./gradlew test";
  if (folder.has("build.gradle") || folder.has("build.gradle.kts")) return "gradle test";
  if (folder.has("CMakeLists.txt")) return "cmake -B build && cmake --build build && ctest --test-dir build";
  return {};
}

Guess for_make(const Folder& folder) {
  return contains("\n" + folder.text_of("Makefile"), "\ntest:") ? Guess("make test") : Guess();
}

}  // namespace

Result<std::optional<std::string>> usual_test_command(const fs::path& folder) {
  const Folder files(folder);
  // Node comes late, since projects in every language have a package.json for their front end or their tools.
  for (const auto guess_for : {for_ruby, for_compiled, for_python, for_node, for_make}) {
    Guess command = guess_for(files);
    if (const auto& error = files.read_error()) return tl::unexpected(*error);
    if (command) return command;
  }
  return std::nullopt;
}

}  // namespace regreen
