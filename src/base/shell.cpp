#include "base/shell.h"

#include <utility>

#include "base/regex.h"

namespace regreen {

std::string shell_quote(std::string_view word) {
  static const Regex plain(R"([\w@%+:,./-]+)");
  if (plain.matches(word)) return std::string(word);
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
      take(glob.substr(0, 1), Regex::escape(glob.substr(0, 1)));
    }
  }
  const auto regex = Regex::parse("(?s)" + pattern, Regex::bytes);  // a name need not be UTF-8
  return regex && regex->matches(path);
}

}  // namespace regreen
