#include "recipes/fix/shown_code.h"

#include <algorithm>
#include <ranges>

#include "propose/prompt.h"
#include "propose/saved_text.h"
#include "recipes/fix/line_choice.h"

namespace regreen {
namespace {

// Once the usual bytes are spent, the choice ends if the fault is this likely to be in what is shown.
constexpr double kLikelyEnough = 0.75;

// A section that adds less likelihood for each kilobyte is shown only if the failing tests run it and there is room
// to spare. A test's name often points to a function that only calls the faulty function.
constexpr double kLeastGain = 0.003;

constexpr std::size_t kShortFileBytes = 1200;
constexpr std::size_t kOutlineBytes = 700;

class CodeChoice {
 public:
  explicit CodeChoice(std::size_t usual_bytes) : usual_bytes_(usual_bytes) {}

  void add_file(const Source& source) { in(source).add_whole_or_around(1, INT_MAX, {}, SIZE_MAX); }

  void add_likeliest(std::vector<const RankedSection*> sections) {
    // The first stays first. Among the others, a short section goes before a long section that is as likely.
    if (!sections.empty()) std::ranges::stable_sort(sections.begin() + 1, sections.end(), std::greater(), gain_of);
    double likelihood = 0;
    for (const RankedSection* ranked : sections) {
      const std::size_t limit = gain_of(ranked) >= kLeastGain ? (likelihood < kLikelyEnough ? 2 : 1) * usual_bytes_
                                : ranked->is_run              ? usual_bytes_ / 2
                                                              : 0;
      const bool fits = bytes() + std::min(size_of(*ranked), usual_bytes_) <= limit;
      if (!fits && ranked != sections.front() && !shows(*ranked)) continue;
      add(*ranked);
      likelihood += ranked->likelihood;
    }
  }

  void add(const RankedSection& ranked) {
    const Section& section = ranked.section;
    LineChoice& choice = in(ranked.source);
    if (ranked.source.text().size() <= kShortFileBytes) return add_file(ranked.source);
    const bool is_too_long = choice.cost_of(section.first_line, section.last_line) > 2 * usual_bytes_;
    std::vector<int> key_lines = ranked.key_lines;
    key_lines.push_back(section.node ? section.node.line() : section.first_line);
    choice.add_whole_or_around(section.first_line, section.last_line, key_lines,
                               is_too_long ? usual_bytes_ / 2 : SIZE_MAX);
    choice.add_lines(opening_lines_around(section.node));
  }

  // The short values and functions that the likeliest sections use, which a model would otherwise have to ask for.
  void add_used_by_likeliest(const std::vector<RankedSection>& ranked) {
    constexpr std::size_t kUsers = 3, kShortBytes = 400;
    const std::size_t limit = bytes() + (usual_bytes_ / 6);
    for (const auto& user : ranked | std::views::take(kUsers)) {
      const auto names = shows(user) ? names_in(user.section.node.text()) : names_in("");
      for (const auto& other : ranked) {
        const bool is_used = other.source.path() == user.source.path() && names.contains(other.section.short_name());
        if (is_used && size_of(other) <= kShortBytes && bytes() < limit) add(other);
      }
    }
  }

  bool shows(const RankedSection& ranked) const {
    const auto file = std::ranges::find(files_, ranked.source.path(), path_of);
    return file != files_.end() && file->cost_of(ranked.section.first_line, ranked.section.last_line) == 0;
  }

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const auto& file : files_) sum += file.bytes();
    return sum;
  }

  // The likeliest first.
  const std::vector<LineChoice>& files() const { return files_; }

 private:
  static const std::string& path_of(const LineChoice& choice) { return choice.source().path(); }
  static std::size_t size_of(const RankedSection& ranked) {
    constexpr std::size_t kBytesPerLine = 40, kMarkerBytes = 120;
    const Section& section = ranked.section;
    return kMarkerBytes +
           (section.node ? section.node.text().size() : kBytesPerLine * (section.last_line - section.first_line + 1));
  }
  static double gain_of(const RankedSection* ranked) {
    return ranked->likelihood * 1000 / static_cast<double>(size_of(*ranked));
  }

  LineChoice& in(const Source& source) {
    const auto file = std::ranges::find(files_, source.path(), path_of);
    return file != files_.end() ? *file : files_.emplace_back(source, SIZE_MAX);
  }

  std::size_t usual_bytes_;
  std::vector<LineChoice> files_;
};

bool is_edited_by(const Draft& draft, const RankedSection& ranked) {
  const auto file = draft.change().find(ranked.source.path());
  return file != draft.change().end() && ranked.section.node &&
         !contains(decoded(file->second.before.value_or("")), ranked.section.node.text());
}

std::string outline_section(const std::vector<RankedSection>& ranked, const CodeChoice& shown, const Project& project) {
  Strings paths;
  std::map<std::string, std::vector<Section>> sections;
  for (std::size_t bytes = 0; const auto& each : ranked) {
    if (bytes > kOutlineBytes) break;
    if (each.section.name.empty() || shown.shows(each)) continue;
    const std::string& path = each.source.path();
    if (!sections.contains(path)) bytes += paths.emplace_back(path).size();
    sections[path].push_back(each.section);
    bytes += outline_of({each.section}).size();
  }
  std::string text;
  for (const auto& path : paths) {
    std::ranges::sort(sections[path], {}, &Section::first_line);
    text += fmt::format("- {}: {}\n", project.shown(path), outline_of(sections[path]));
  }
  return text.empty() ? "" : fmt::format("## Next likeliest, with the lines for see_file\n{}\n", text);
}

}  // namespace

Result<std::string> code_sections(const Draft& draft, const std::vector<RankedSection>& ranked,
                                  std::size_t usual_bytes) {
  const Project& project = draft.project();
  CodeChoice choice(usual_bytes);
  std::string text;
  for (const auto& target : draft.scope().targets) {
    const auto content = draft.read(project.shown(target));
    if (!content) text += fmt::format("## {} does not exist yet: create it\n\n", project.shown(target));
    if (content && choice.bytes() + content->size() <= usual_bytes * 3 / 2) choice.add_file(Source(target, *content));
  }
  std::vector<const RankedSection*> sections;
  for (const auto& each : ranked) {
    if (choice.bytes() < usual_bytes && is_edited_by(draft, each)) choice.add(each);
    sections.push_back(&each);
  }
  choice.add_likeliest(sections);
  choice.add_used_by_likeliest(ranked);

  // The likeliest code goes last, where a model attends best.
  for (const auto& file : choice.files()) {
    const std::string& path = file.source().path();
    TRY(draft.read(project.shown(path)));
    const char* role = draft.scope().is_target(path) ? " (edit this)"
                       : draft.scope().refusal(path) ? " (read only)"
                                                     : "";
    text.insert(0, parts_section(project.shown(path) + role, file.source().text(), file.lines()));
  }
  return outline_section(ranked, choice, project) + text;
}

}  // namespace regreen
