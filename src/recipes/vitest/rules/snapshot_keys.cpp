#include "recipes/vitest/rules/rules.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kKeyStart = "exports[`";
constexpr std::string_view kKeyEnd = "`] = `";

std::string as_snapshot_key(std::string_view name) {
  return replace_all(replace_all(replace_all(name, "\\", "\\\\"), "`", "\\`"), "${", "\\${");
}

// The offset of the backtick that ends the template in which `at` lies.
std::size_t template_end(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] != '`') at += text[at] == '\\' ? 2U : 1U;
  return std::min(at, text.size());
}

// Jest's key is `name 1` or `name: hint 1`, and Vitest's is `name 1` or `name > hint 1`.
std::string renamed_key(std::string_view key, const std::map<std::string, std::string, std::less<>>& names) {
  const std::size_t counter = key.rfind(' ');
  for (std::size_t end = counter; end != std::string_view::npos && end > 0; end = key.rfind(": ", end - 1)) {
    const auto found = names.find(key.substr(0, end));
    if (found == names.end()) continue;
    std::string renamed = found->second;
    return end == counter ? renamed.append(key.substr(end)) : renamed.append(" > ").append(key.substr(end + 2));
  }
  return std::string(key);
}

}  // namespace

std::string rewrite_snapshots(const std::string& snap_text,
                              const std::map<std::string, std::string>& vitest_name_by_jest_name) {
  std::map<std::string, std::string, std::less<>> names;
  for (const auto& [jest, vitest] : vitest_name_by_jest_name) names[as_snapshot_key(jest)] = as_snapshot_key(vitest);

  const std::string_view text = snap_text;
  std::string result;
  std::size_t done = 0;
  if (text.starts_with("// Jest Snapshot")) {
    result = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html";
    done = std::min(text.find_first_of("\r\n"), text.size());
  }
  for (std::size_t at = text.find(kKeyStart, done); at != std::string_view::npos; at = text.find(kKeyStart, at)) {
    const std::size_t begin = at + kKeyStart.size();
    const std::size_t end = template_end(text, begin);
    result.append(text.substr(done, begin - done)).append(renamed_key(text.substr(begin, end - begin), names));
    done = end;
    at = template_end(text, end + kKeyEnd.size());
  }
  return result.append(text.substr(done));
}

}  // namespace regreen::vitest
