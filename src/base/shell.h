#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace regreen {

// Quotes `word` for the shell.
std::string shell_quote(std::string_view word);

// `words`, each quoted, with spaces between them.
std::string shell_command(const Strings& words);

// Quotes a path, and adds "./" if the path would look like a flag.
std::string shell_path(const std::string& path);

// Replaces {file} with `arguments`, or appends the arguments if the command has no {file}.
std::string command_with(const std::string& command, const std::string& arguments);

// The words of a shell command with their quoting removed, and without operators. Nothing is expanded.
Strings shell_words(std::string_view command);

// `*` and `?` stay within a folder, `**` crosses folders, and `{a,b}` gives a choice.
bool glob_matches(std::string_view glob, std::string_view path);

}  // namespace regreen
