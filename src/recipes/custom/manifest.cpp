#include "recipes/custom/manifest.h"

#include "base/regex.h"
#include "base/shell.h"
#include "recipes/options.h"
#include "recipes/toml_file.h"

namespace regreen::custom {

Result<Manifest> read_manifest(const fs::path& folder) {
  const auto toml = TRY(TomlFile::read(folder / kManifestName));
  TRY(toml.check_keys({"files", "match", "prompt", "rewrite", "checks", "allow", "may-remove", "may-rename-tests"}));
  const auto beside = [&](const char* name) -> Result<std::string> {
    return is_file(folder / name) ? TRY(read_text(folder / name)) : "";
  };
  Manifest manifest;
  manifest.files = TRY(toml.list("files"));
  manifest.prompt = TRY(toml.text("prompt"));
  manifest.example = TRY(beside("example.diff"));
  manifest.rewrite = TRY(toml.text("rewrite"));
  manifest.checks = TRY(toml.list("checks"));
  manifest.allow = TRY(toml.list("allow"));
  manifest.may_remove = TRY(toml.flag("may-remove"));
  manifest.may_rename_tests = TRY(toml.flag("may-rename-tests"));
  if (manifest.prompt.empty()) manifest.prompt = TRY(beside("prompt.md"));
  if (const std::string match = TRY(toml.text("match")); !match.empty()) {
    const Result<Regex> regex = Regex::parse("(?m)" + match);
    if (!regex)
      return fail(ErrorKind::usage, "{}: match is no pattern in RE2's syntax: {}", toml.place("match"),
                  regex.error().message);
    manifest.match = *regex;
  }
  if (manifest.files.empty())
    return fail(ErrorKind::usage, "{}: give the globs to work on, as in files = [\"src/**/*.py\"]",
                toml.place("files"));
  if (trim(manifest.prompt).empty() && trim(manifest.rewrite).empty())
    return fail(ErrorKind::usage, "{}: give a prompt, a prompt.md beside it, or a rewrite command",
                toml.place("prompt"));
  return manifest;
}

std::string filled_in(std::string_view text, const fs::path& file, Quoting quoting) {
  const auto path = [&](const std::string& value) { return quoting == Quoting::none ? value : shell_path(value); };
  const std::string stem = file.stem();
  const std::map<std::string_view, std::string> values = {
      {"{file}", path(file)},
      {"{dir}", path(file.has_parent_path() ? file.parent_path() : ".")},
      {"{stem}", quoting == Quoting::none ? stem : shell_quote(stem)}};
  std::string filled;
  while (!text.empty()) {
    const auto named = std::ranges::find_if(values, [&](const auto& value) { return text.starts_with(value.first); });
    filled += named != values.end() ? std::string_view(named->second) : text.substr(0, 1);
    text.remove_prefix(named != values.end() ? named->first.size() : 1);
  }
  return filled;
}

}  // namespace regreen::custom
