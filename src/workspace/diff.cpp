#include "workspace/diff.h"

#include "base/process.h"
#include "base/scratch.h"

namespace regreen {
namespace {

// Quotes a file name as git does in a patch. Git accepts a backslash, a quote or a control character only between
// quotes.
std::string patch_name(const std::string& name) {
  std::string escaped;
  for (const char byte : name) {
    if (static_cast<unsigned char>(byte) < ' ') {
      escaped += fmt::format("\\{:03o}", static_cast<int>(byte));
      continue;
    }
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
  }
  return escaped == name ? name : '"' + escaped + '"';
}

}  // namespace

Result<std::string> unified_diff(const ChangeSet& change) {
  if (change.empty()) return "";
  const Scratch scratch = TRY(Scratch::create());
  std::string patch, empty_files;
  for (const auto& [path, file] : change) {
    const std::string from = patch_name("a/" + path), to = patch_name("b/" + path);
    // Creating or deleting an empty file needs a `diff --git` header. Git would attach a following plain `---` header
    // to that file, so empty files go last.
    if (file.before != file.after && file.before.value_or("").empty() && file.after.value_or("").empty()) {
      empty_files += fmt::format("diff --git {} {}\n{} file mode 100644\n", from, to, file.after ? "new" : "deleted");
      continue;
    }
    TRY(write_file(scratch.path() / "before", file.before.value_or("")));
    TRY(write_file(scratch.path() / "after", file.after.value_or("")));
    const std::string output = TRY(output_of(
        {
            .arguments = {"git", "-c", "core.autocrlf=false", "diff", "--no-index", "--no-color", "--no-ext-diff",
                          "--text", "-U3", "before", "after"},
            .environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}},
            .folder = scratch.path(),
        },
        1));
    const std::string end = contains(path, " ") ? "\t" : "";
    patch +=
        fmt::format("--- {}\n+++ {}\n", file.before ? from + end : "/dev/null", file.after ? to + end : "/dev/null");
    if (const std::size_t hunks = output.find("\n@@"); hunks != std::string::npos) patch += output.substr(hunks + 1);
  }
  return patch + empty_files;
}

Result<std::optional<ChangeSet>> rebased(const Project& project, const ChangeSet& change) {
  const Scratch scratch = TRY(Scratch::create());
  ChangeSet rebased_change;
  for (const auto& [path, file] : change) {
    const Content now = TRY(project.read(path, {}));
    Content after = file.after;
    if (now != file.before && now != file.after) {
      if (!now || !file.before || !file.after) return std::nullopt;
      TRY(write_file(scratch.path() / "now", *now));
      TRY(write_file(scratch.path() / "before", *file.before));
      TRY(write_file(scratch.path() / "after", *file.after));
      const auto merged =
          output_of({.arguments = {"git", "merge-file", "-p", "now", "before", "after"}, .folder = scratch.path()});
      if (!merged && merged.error().kind == ErrorKind::environment) return std::nullopt;
      after = TRY(merged);
    }
    if (after != now) rebased_change[path] = {now, after};
  }
  return rebased_change;
}

std::string head_commit(const Project& project) {
  return std::string(trim(project.git({"rev-parse", "--verify", "--quiet", "HEAD"}).value_or("")));
}

}  // namespace regreen
