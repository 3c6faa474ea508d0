#include "base/shell.h"

#include <re2/re2.h>

#include <utility>

namespace regreen {

std::string shell_quote(std::string_view word) {
  static const RE2 plain(R"([\w@%+:,./-]+)");
  if (RE2::FullMatch(word, plain)) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string shell_command(const Strings& words) {
  Strings quoted;
  for (const auto& word : words) quoted.push_back(shell_quote(word));
  return join(quoted, " ");
}

std::string shell_path(const std::string& path) { return shell_quote(path.starts_with('-') ? "./" + path : path); }

std::string command_with(const std::string& command, const std::string& arguments) {
  if (contains(command, "{file}")) return replace_all(command, "{file}", arguments);
  return arguments.empty() ? command : command + " " + arguments;
}

Strings shell_words(std::string_view command) {
  Strings words;
  std::string word;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    const std::string_view next = command.substr(i + 1, 1);
    if (c == '\\' && !next.empty() && (quote == 0 || (quote == '"' && contains("$`\"\\\n", next)))) {
      if (command[++i] != '\n') word += next;
    } else if (quote != 0 ? c == quote : c == '\'' || c == '"') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0 || !contains(" \t\n;&|()<>", {&c, 1})) {
      word += c;
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, ""));
    }
  }
  if (!word.empty()) words.push_back(word);
  return words;
}

bool glob_matches(std::string_view glob, std::string_view path) {
  std::string pattern;
  int open_braces = 0;
  while (!glob.empty()) {
    const auto take = [&](std::string_view token, std::string_view meaning) {
      if (!glob.starts_with(token)) return false;
      glob.remove_prefix(token.size());
      pattern += meaning;
      return true;
    };
    if (take("**/", "(?:.*/)?") || take("**", ".*") || take("*", "[^/]*") || take("?", R"([^/][\x80-\xBF]*)")) continue;
    if (take("{", "(?:")) {
      ++open_braces;
    } else if (open_braces > 0 && take("}", ")")) {
      --open_braces;
    } else if (open_braces == 0 || !take(",", "|")) {
      take(glob.substr(0, 1), RE2::QuoteMeta(glob.substr(0, 1)));
    }
  }
  RE2::Options as_bytes(RE2::Latin1);  // a name need not be UTF-8
  as_bytes.set_log_errors(false);
  as_bytes.set_dot_nl(true);
  return RE2::FullMatch(path, RE2(pattern, as_bytes));
}

}  // namespace regreen
