#include "propose/text_protocol.h"

#include <algorithm>
#include <span>

#include "base/json.h"
#include "base/printable.h"
#include "base/regex.h"
#include "propose/tools.h"
#include "syntax/removals.h"

namespace regreen {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::string_view kUseMarkers = "send the whole file between a line __BEGIN__ and a last line __END__";

constexpr std::string_view kNameTheFile = "say which file this is: start it with __BEGIN__ PATH";

bool is_fence(std::string_view line) { return trim(line).starts_with("```"); }
bool is_end(std::string_view line) { return trim(line) == "__END__"; }
bool is_blank(std::string_view line) { return trim(line).empty(); }
std::size_t fence_length(std::string_view line) {
  return std::min(trim(line).find_first_not_of('`'), trim(line).size());
}

std::string text_of(Lines lines) {
  std::string text;
  for (const auto line : lines) text += line;
  return text;
}

Lines without_blank_ends(Lines lines) {
  while (!lines.empty() && is_blank(lines.front())) lines = lines.subspan(1);
  while (!lines.empty() && is_blank(lines.back())) lines = lines.first(lines.size() - 1);
  return lines;
}

// `lines` follow the line that opens a file, which the last __END__ closes.
Result<Lines> up_to_last_end(Lines lines, const std::string& path, Lines original) {
  // Lines that a model adds in the ReAct format, which are not a file's data.
  static const Regex protocol(R"(\s*(PAUSE|Answer:.*|Action:.*|```+)?\s*)");
  const auto last = std::find_if(lines.rbegin(), lines.rend(), is_end);
  if (last == lines.rend()) return fail(ErrorKind::usage, "the file has no end; {}", kUseMarkers);
  const Lines body(lines.begin(), last.base() - 1);
  const Lines after(last.base(), lines.end());

  const bool data_follows = !std::ranges::all_of(after, [](auto line) { return protocol.matches(line); });
  const bool has_own_end = std::ranges::any_of(body, is_end);
  if (!has_own_end && (std::ranges::any_of(original, is_end) || (path.ends_with(".rb") && data_follows))) {
    return fail(ErrorKind::usage,
                "that __END__ may be the file's own; keep the file's __END__ and its data if it has "
                "them, and make one more __END__ the last line of your reply");
  }
  const Lines trimmed_body = without_blank_ends(body);
  const bool wrapped = trimmed_body.size() >= 2 && is_fence(trimmed_body.front()) && is_fence(trimmed_body.back());
  return wrapped && (original.empty() || !is_fence(original.front())) ? trimmed_body.subspan(1, trimmed_body.size() - 2)
                                                                      : body;
}

// Keeps one copy if all the code blocks are identical, since small models often repeat their block.
Lines without_repeats(Lines lines) {
  std::vector<Lines::iterator> fences;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (is_fence(*line)) fences.push_back(line);
  }
  if (fences.size() < 4 || fences.size() % 2 != 0) return lines;
  for (std::size_t at = 2; at < fences.size(); at += 2) {
    if (!std::equal(fences[0] + 1, fences[1], fences[at] + 1, fences[at + 1])) return lines;
  }
  return {fences[0], fences[1] + 1};
}

// Fences within the block must be shorter than the outer fence. Otherwise one block cannot be distinguished from
// several.
Result<std::optional<Lines>> only_fenced_block(Lines lines, Lines original) {
  lines = without_repeats(lines);
  const auto open = std::ranges::find_if(lines, is_fence);
  if (open == lines.end()) return std::nullopt;
  const auto close = std::find_if(lines.rbegin(), lines.rend(), is_fence).base() - 1;
  if (close == open) return fail(ErrorKind::usage, "the code block has no end; {}", kUseMarkers);
  const Lines body(open + 1, close);
  const auto could_close = [&](auto line) { return is_fence(line) && fence_length(line) >= fence_length(*open); };
  const bool lost_fences = std::ranges::any_of(original, is_fence) && std::ranges::none_of(body, is_fence);
  const bool lost_data = std::ranges::any_of(original, is_end) && std::ranges::none_of(body, is_end);
  if (std::ranges::any_of(body, could_close) || lost_fences || lost_data) {
    return fail(ErrorKind::usage, "it is not clear which block is the whole file; {}", kUseMarkers);
  }
  return body;
}

// Models often show only the part that they changed, and the tests may pass without the rest.
Result<> check_is_whole(const Source& original, const Source& block) {
  constexpr std::size_t kFewLines = 6;
  Strings lost;
  for (const auto& removal : removals_between(original, block)) {
    if (uses_within(original, removal).empty()) lost.push_back(removal.label);
  }
  const std::size_t lines = lines_of(original.text()).size();
  if (original.language() == nullptr && lines > kFewLines && 2 * lines_of(block.text()).size() < lines)
    lost.emplace_back("most of its lines");
  if (lost.empty()) return {};
  return fail(ErrorKind::usage, "that block looks like a part of the file, as it lacks {}; {}",
              excerpt(join(lost, ", "), 300), kUseMarkers);
}

ToolCall write_call(const std::string& path, Lines body) {
  return {"", "write_file", to_text({{"path", path}, {"content", text_of(body)}})};
}

// "Action: see_file lib/cart.rb", or a name and then its arguments in JSON.
ToolCall action_call(const std::string& name, const std::string& rest, Lines following) {
  const auto pause = std::ranges::find_if(
      following, [](auto line) { return trim(line) == "PAUSE" || line.starts_with("Observation:"); });
  const std::string all = rest + "\n" + text_of({following.begin(), pause});
  const std::size_t open = all.find('{');
  const std::size_t close = all.rfind('}');
  if ((rest.empty() || rest.starts_with('{')) && open < close && close != std::string::npos) {
    return {"", name, all.substr(open, close - open + 1)};
  }
  const char* key = name == "search"       ? "pattern"
                    : name == "give_up"    ? "reason"
                    : name == "debug_test" ? "test"
                                           : "path";
  return {"", name, to_text({{key, rest}})};
}

}  // namespace

Result<std::vector<ToolCall>> calls_in_text(std::string_view reply, const Draft& draft) {
  static const Regex begin(R"(\s*(?:Answer:\s*)?__BEGIN__:?[ \t]*(.*?)\s*)");
  static const Regex action(R"(\W*Action\W*:\W*(\w+)[`*]*:?[ \t]*(.*?)\s*)");
  const std::vector<std::string_view> all = lines_of(reply);
  const Lines lines = all;

  std::string path, name, rest;
  auto begin_marker = std::ranges::find_if(lines, [&](auto line) { return begin.matches(line, &path); });
  // What follows a fence is code, in which "action:" may mean anything.
  const auto prose_end = std::min(begin_marker, std::ranges::find_if(lines, is_fence));
  const auto action_line =
      std::find_if(lines.begin(), prose_end, [&](auto line) { return action.matches(line, &name, &rest); });
  const bool runs_tests = action_line != prose_end && has({"run_tests", "run_rspec", "run_factory_prof"}, name);
  if (path.empty()) path = draft.first_target();
  const std::string original_text = draft.peek(path).value_or("");
  const std::vector<std::string_view> original = lines_of(original_text);

  if (begin_marker == lines.end() && runs_tests && std::any_of(action_line, lines.end(), is_end))
    begin_marker = action_line;
  if (begin_marker != lines.end() && path.empty()) return fail(ErrorKind::usage, "{}", kNameTheFile);
  if (begin_marker != lines.end())
    return std::vector{write_call(path, TRY(up_to_last_end({begin_marker + 1, lines.end()}, path, original)))};

  // An action in plain words, such as "Action: Fix the loop", only introduces the code.
  const bool uses_a_tool =
      action_line != prose_end && std::ranges::count(tools_for(draft.scope(), true), name, &ToolSpec::name) > 0;
  if (uses_a_tool && !runs_tests) return std::vector{action_call(name, rest, {action_line + 1, lines.end()})};
  if (const auto block = TRY(only_fenced_block(lines, original))) {
    if (draft.scope().targets.size() != 1) return fail(ErrorKind::usage, "{}", kNameTheFile);
    TRY(check_is_whole(Source(path, original_text), Source(path, text_of(*block))));
    return std::vector{write_call(path, *block)};
  }
  return runs_tests ? std::vector{action_call("run_tests", "", {})} : std::vector<ToolCall>();
}

}  // namespace regreen
