#include "golden/case_file.h"

#include "base/regex.h"
#include "cli/program.h"

namespace regreen {
namespace {

struct Section {
  std::string header;
  std::string body;
};

// The text before the first header describes the case, and is left out.
std::vector<Section> sections_of(std::string_view text) {
  static const Regex header_line("-- (.+) --\n");
  std::vector<Section> sections;
  for (const auto line : lines_of(text)) {
    if (std::string header; header_line.matches(line, &header)) {
      sections.push_back({header, ""});
    } else if (!sections.empty()) {
      sections.back().body += line;
    }
  }
  return sections;
}

void add_section(CaseFile& test_case, const Section& section) {
  const Strings words = split(section.header, ' ');
  if (section.header == "reply") {
    test_case.replies.push_back(Json::parse(section.body));
  } else if (words.size() == 1) {
    test_case.committed[words[0]] = section.body;
  } else if (words.size() == 2 && words[0] == "changed") {
    test_case.uncommitted[words[1]] = section.body;
  } else if (words.size() == 2 && words[0] == "removed") {
    test_case.uncommitted[words[1]] = std::nullopt;
  } else if (words.size() == 3 && section.header.starts_with("reply writes ")) {
    test_case.replies.push_back(writes(words[2], section.body));
    test_case.written_by_replies[words[2]] = section.body;
  } else {
    throw std::runtime_error(fmt::format("unknown section: -- {} --", section.header));
  }
}

}  // namespace

CaseFile CaseFile::parse(std::string_view text) {
  constexpr std::string_view kTerminalHeader = "\n-- terminal --\n";
  const std::size_t header = text.find(kTerminalHeader);
  if (header == std::string_view::npos) throw std::runtime_error("the case has no -- terminal -- section");

  CaseFile test_case;
  test_case.setup = text.substr(0, header + kTerminalHeader.size());
  test_case.transcript = text.substr(test_case.setup.size());
  for (const auto& section : sections_of(text.substr(0, header + 1))) add_section(test_case, section);
  for (const auto line : lines_of(test_case.transcript)) {
    if (line.starts_with("$ ")) test_case.commands.emplace_back(trim(line.substr(2)));
  }
  if (test_case.commands.empty()) throw std::runtime_error("the case has no command");
  return test_case;
}

void set_up(const Sandbox& sandbox, const CaseFile& test_case) {
  for (const auto& [path, text] : test_case.committed) sandbox.write(path, text);
  sandbox.shell("git init -q -b main");  // the output names the branch, and git's default varies
  sandbox.commit();
  if (test_case.committed.contains("package.json")) sandbox.link_node_modules();
  for (const auto& [path, content] : test_case.uncommitted) {
    if (content) {
      sandbox.write(path, *content);
    } else if (!fs::remove(sandbox.root() / path)) {
      throw std::runtime_error(path + " cannot be removed, since it was not committed");
    }
  }
  replaying(sandbox, test_case.replies);
}

}  // namespace regreen
