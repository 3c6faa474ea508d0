#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace regreen {

// `word` as one word of a shell command.
std::string shell_quote(std::string_view word);

// `words`, each quoted, with spaces between them.
std::string shell_command(const Strings& words);

// A path as one word, which no program takes for a flag.
std::string shell_path(const std::string& path);

// `arguments` go where {file} stands, or else at the end.
std::string command_with(const std::string& command, const std::string& arguments);

// The words of a shell command with their quoting removed, and without operators. Nothing is expanded.
Strings shell_words(std::string_view command);

// `*` and `?` stay within a folder, `**` crosses folders, and `{a,b}` gives a choice.
bool glob_matches(std::string_view glob, std::string_view path);

}  // namespace regreen
