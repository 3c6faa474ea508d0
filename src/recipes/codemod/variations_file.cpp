#include "recipes/codemod/variations_file.h"

#include <fmt/core.h>
#include "base/assets.h"
#include "base/regex.h"
#include "syntax/edit.h"

namespace regreen::codemod {
namespace {

struct Block {
  int line = 0;
  Strings words;  // the words after the opening fence
  std::string text;
};

Result<std::vector<Block>> blocks_in(std::string_view markdown) {
  static const Regex fence_line(R"(([ \t]*)(`{3,}|~{3,})([^`]*?)\s*)");
  std::vector<Block> blocks;
  std::string open, margin;
  for (int number = 0; const auto line : lines_of(markdown)) {
    ++number;
    std::string space, fence, info;
    const bool is_fence = fence_line.matches(line, &space, &fence, &info);
    if (open.empty() && is_fence) {
      blocks.push_back({number, split(lowercase(replace_all(info, "\t", " ")), ' ')});
      std::tie(open, margin) = std::tie(fence, space);
    } else if (is_fence && fence.starts_with(open) && trim(info).empty()) {
      open.clear();
    } else if (!open.empty()) {
      blocks.back().text += reindent(line, margin, "");
    }
  }
  if (!open.empty()) return fail(ErrorKind::usage, "{}: this block is never closed", blocks.back().line);
  return blocks;
}

// The file extension for a block's language, or empty unless it is JavaScript or TypeScript.
std::string extension_for(const std::string& language, const std::string& example_extension) {
  const std::string named = language == "javascript" ? ".js" : language == "typescript" ? ".ts" : "." + language;
  if (!Regex(R"(\.([cm]?[jt]s|[jt]sx))").matches(named)) return "";
  // A block marked ts or js often contains JSX.
  return example_extension == named + "x" ? example_extension : named;
}

std::string block_of(const std::string& text, const std::string& info_string) {
  std::string block = fenced(text);
  return "\n" + block.insert(block.find('\n'), info_string);
}

}  // namespace

Result<Samples> read_variations(std::string_view markdown, const std::string& extension) {
  const Strings marks = {"expected", "unchanged"};
  Samples variations;
  for (auto& [line, words, text] : TRY(blocks_in(markdown))) {
    if (words.empty() || has(marks, words.front())) words.insert(words.begin(), extension.substr(1));
    const std::string own = extension_for(words.front(), extension);
    if (own.empty() || trim(text).empty()) continue;
    const std::string mark = words.size() > 1 && !contains(words[1], "=") ? words[1] : "";
    if (!mark.empty() && !has(marks, mark))
      return fail(ErrorKind::usage, "{}: a block is marked expected or unchanged, not '{}'", line, mark);
    if (mark == "expected") {
      if (variations.empty() || variations.back().expected)
        return fail(ErrorKind::usage, "{}: an expected block must follow the input that it is for", line);
      variations.back().expected = text;
      continue;
    }
    variations.push_back({.origin = Origin::variation,
                          .name = fmt::format("variation-{}", variations.size() + 1),
                          .extension = own,
                          .text = text,
                          .line = line});
    if (mark == "unchanged") variations.back().expected = text;
  }
  return variations;
}

std::string variations_text(const Samples& variations) {
  return std::string(asset("codemod/templates/variations.md")) + blocks_of(variations);
}

std::string choices_text(const std::vector<Choice>& choices, const std::string& extension) {
  std::string text = choices.empty() ? "" : "\n## The example can be read in two ways\n";
  for (const auto& choice : choices) {
    if (choice.input.empty()) {
      text += fmt::format("\nIt is assumed that {}.\nIf instead {}, add a block that shows it.\n", choice.taken(),
                          choice.other());
      continue;
    }
    text += fmt::format("\nThis block says that {}.\nIf instead {}, {} the word `unchanged` after its language.\n",
                        choice.taken(), choice.other(), choice.is_wide ? "add" : "remove");
    text += block_of(choice.input, extension.substr(1) + (choice.is_wide ? "" : " unchanged"));
  }
  return text;
}

std::string gaps_text(const Strings& names, const Strings& forms) {
  std::string text;
  if (!names.empty()) text += fmt::format("\nThe description names `{}`, and no block does.\n", join(names, "`, `"));
  if (!forms.empty()) text += "\nThe corpus has these forms, and the example does not:\n";
  for (const auto& form : forms) text += block_of(form, "text");
  return text.empty() ? "" : "\n## What may need a block\n" + text;
}

std::string blocks_of(const Samples& variations) {
  std::string text;
  for (const auto& variation : variations) {
    const std::string language = variation.extension.substr(1);
    text += block_of(variation.text, variation.must_stay() ? language + " unchanged" : language);
    if (variation.expected && !variation.must_stay()) text += block_of(*variation.expected, language + " expected");
  }
  return text;
}

}  // namespace regreen::codemod
