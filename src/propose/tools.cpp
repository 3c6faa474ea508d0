#include "propose/tools.h"

#include <algorithm>

#include "base/assets.h"
#include "base/interrupt.h"
#include "base/json.h"
#include "base/printable.h"
#include "base/regex.h"
#include "propose/matching.h"
#include "syntax/outline.h"
#include "syntax/refactor.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxResultBytes = 20'000;
constexpr std::size_t kMaxTurnBytes = 50'000;

const Strings kEditingTools = {"modify_code", "write_file", "refactor", "move_file", "delete_file"};

class Arguments {
 public:
  static Result<Arguments> parse(const std::string& text) {
    Json values = parse_json(text);
    if (!values.is_object()) return fail(ErrorKind::usage, "the arguments are not a JSON object; send the call again");
    return Arguments(std::move(values));
  }

  Result<std::string> text(const char* name) const {
    if (!values_.contains(name) || !values_[name].is_string())
      return fail(ErrorKind::usage, "`{}` must be given, as a string", name);
    return replace_all(values_[name].get<std::string>(), "\r\n", "\n");
  }

  // Models also send numbers as strings, and null for what they leave out.
  long number(const char* name, long fallback) const {
    const Json given = values_.value(name, Json());
    const Json value = given.is_string() ? parse_json(given.get<std::string>()) : given;
    return value.is_number_integer() && value > 0 ? value.get<long>() : fallback;
  }

  Result<std::vector<Arguments>> objects(const char* name) const {
    const Json given = values_.value(name, Json());
    std::vector<Arguments> all;
    for (const auto& item : given.is_string() ? parse_json(given.get<std::string>()) : given) {
      if (!item.is_object()) return fail(ErrorKind::usage, "`{}` must be an array of objects", name);
      all.push_back(Arguments(item));
    }
    return all;
  }

 private:
  explicit Arguments(Json values) : values_(std::move(values)) {}

  Json values_;
};

// In a large tree, the deepest folders are only counted.
std::string listing_of(const Strings& files) {
  constexpr std::size_t kMaxListingBytes = 6000;
  std::string text = join(files, "\n");
  for (int depth = 8; text.size() > kMaxListingBytes && depth > 0; --depth) {
    std::map<std::string, std::size_t> counts;  // zero for a file
    for (const auto& file : files) {
      std::size_t end = 0;
      for (int level = 0; level < depth && end != std::string::npos; ++level) end = file.find('/', end + 1);
      counts[file.substr(0, end)] += end != std::string::npos ? 1 : 0;
    }
    if (counts.size() == 1) break;
    text.clear();
    for (const auto& [name, count] : counts)
      text += count == 0 ? name + "\n" : fmt::format("{}/ ({})\n", name, count_of(count, "file"));
  }
  return excerpt(text, kMaxResultBytes);
}

Result<std::string> see_file(const Draft& draft, const Arguments& arguments) {
  const std::string path = TRY(arguments.text("path"));
  if (is_folder(draft.project().root / TRY(draft.project().resolve(path)))) return listing_of(TRY(draft.list(path)));
  const std::string text = TRY(draft.read(path));
  const auto lines = lines_of(text);
  const auto count = static_cast<long>(lines.size());
  const bool asks_for_all = arguments.number("start_line", 0) == 0 && arguments.number("end_line", 0) == 0;
  if (asks_for_all && text.size() > kMaxResultBytes && Source::is_small_enough(text)) {
    if (const std::string outline = outline_of(sections_of(Source(path, text))); !outline.empty())
      return fmt::format("{} has {} lines, so give start_line and end_line. It defines: {}", path, count,
                         excerpt(replace_all(outline, ", ", "\n"), kMaxResultBytes));
  }
  const long first = arguments.number("start_line", 1);
  if (first > count) return fmt::format("{} has {}.", path, count_of(lines.size(), "line"));
  const long wanted_last = std::clamp(arguments.number("end_line", count), first, count);
  std::string shown;
  long last = first - 1;
  while (last < wanted_last && shown.size() < kMaxResultBytes) shown += excerpt(lines[last++], kMaxResultBytes);
  return fmt::format("{}, lines {} to {} of {}:\n{}", path, first, last, count, shown);
}

Result<std::string> search(const Draft& draft, const Arguments& arguments) {
  constexpr std::size_t kMaxMatches = 60;
  const std::string pattern = TRY(arguments.text("pattern"));
  const Regex regex = Regex::parse(pattern).value_or(Regex(Regex::escape(pattern)));
  const std::string below = arguments.text("path").value_or("");
  Strings matches;
  for (const auto& path : TRY(draft.list(below.empty() ? draft.project().shown(".") : below))) {
    TRY(check_interrupt());
    const std::string text = draft.peek(path).value_or("");
    for (int number = 1; const auto line : lines_of(text)) {
      const std::string_view words = line.substr(0, line.find('\n'));
      if (regex.search(words)) matches.push_back(fmt::format("{}:{}: {}", path, number, excerpt(trim(words), 200)));
      if (matches.size() == kMaxMatches) return join(matches, "\n") + "\nThere may be more; narrow the search.";
      ++number;
    }
  }
  return matches.empty() ? "Nothing matches." : join(matches, "\n");
}

Result<std::string> refactored(const Source& source, const Arguments& arguments) {
  if (source.language() == nullptr) return fail(ErrorKind::usage, "this file's language is not known; use modify_code");
  const std::string operation = TRY(arguments.text("operation"));
  if (operation == "add_import") return add_import(source, TRY(arguments.text("code")));
  if (operation == "remove_import") return remove_import(source, TRY(arguments.text("name")));
  if (operation == "replace_function")
    return replace_function(source, TRY(arguments.text("name")), TRY(arguments.text("code")));
  if (operation == "rename_local") {
    return rename_local(source, TRY(arguments.text("function")), TRY(arguments.text("name")),
                        TRY(arguments.text("new_name")));
  }
  return fail(ErrorKind::usage, "`operation` must be add_import, remove_import, rename_local or replace_function");
}

Result<> edit(Draft& draft, SeenLines& seen, const std::string& tool, const Arguments& arguments) {
  const std::string path = TRY(arguments.text("path"));
  if (tool == "move_file") return draft.move(path, TRY(arguments.text("to")));
  const bool creates = tool == "write_file" && !TRY(draft.exists(path));
  TRY(draft.editable(path));
  const std::string before = creates ? "" : TRY(tool == "write_file" ? draft.peek(path) : draft.read(path));
  std::string after;
  if (tool == "write_file") after = TRY(arguments.text("content"));
  if (tool == "refactor") after = TRY(refactored(Source(path, before), arguments));
  if (tool == "modify_code") after = TRY(replace_once(before, TRY(arguments.text("old")), TRY(arguments.text("new"))));
  // The other edits replace only what the model quotes or names.
  if (tool == "write_file" || tool == "delete_file" || arguments.text("operation") == "replace_function") {
    TRY(seen.check_replacement(path, before, after));
  } else {
    seen.add_new_lines(before, after);
  }
  return tool == "delete_file" ? draft.remove(path) : draft.write(path, after);
}

Result<DebugRun> debug_run_in(const Arguments& arguments) {
  DebugRun run{arguments.text("test").value_or(""), arguments.text("snippet").value_or("")};
  for (const auto& edit : TRY(arguments.objects("edits"))) {
    const std::string path = TRY(edit.text("path")), old_text = TRY(edit.text("old")), new_text = TRY(edit.text("new"));
    run.edits.push_back({path, old_text, new_text});
  }
  return run;
}

Result<std::string> use_tool(Draft& draft, SeenLines& seen, const ToolCall& call, const DebugTest& debug_test,
                             Turn& turn) {
  Strings known;
  for (const auto& tool : tools_for(draft.scope(), debug_test != nullptr)) known.push_back(tool.name);
  if (!has(known, call.name))
    return fail(ErrorKind::usage, "there is no tool '{}'; there are {}", call.name, join(known, ", "));
  if (call.name == "run_tests") {
    turn.asked_for_tests = true;
    return "The results follow.";
  }
  const Arguments arguments = TRY(Arguments::parse(call.arguments));
  if (call.name == "see_file") return see_file(draft, arguments);
  if (call.name == "search") return search(draft, arguments);
  if (call.name == "debug_test") return debug_test(draft, TRY(debug_run_in(arguments)));
  if (call.name == "give_up") return *(turn.gave_up = arguments.text("reason").value_or("no reason given"));
  TRY(edit(draft, seen, call.name, arguments));
  return "Done.";
}

}  // namespace

std::vector<ToolSpec> tools_for(const Scope& scope, bool can_debug) {
  static const Json all = parse_json(asset("prompts/tools.json"));
  std::vector<ToolSpec> tools;
  for (const auto& tool : all) {
    if (!scope.may_remove && (tool["name"] == "move_file" || tool["name"] == "delete_file")) continue;
    if (!can_debug && tool["name"] == "debug_test") continue;
    tools.push_back({tool["name"], tool["description"], to_text(tool["parameters"])});
  }
  return tools;
}

Turn use_tools(Draft& draft, SeenLines& seen, const std::vector<ToolCall>& calls, const DebugTest& debug_test) {
  Turn turn;
  Draft edited = draft;
  std::vector<std::size_t> edits_made;
  bool an_edit_failed = false;
  std::size_t length = 0;
  for (const auto& call : calls) {
    const bool edits = has(kEditingTools, call.name);
    Result<std::string> result = fail(ErrorKind::usage, "too much was asked for at once; ask for this again");
    if (edits || length < kMaxTurnBytes) result = use_tool(edited, seen, call, debug_test, turn);
    if (edits && result) edits_made.push_back(turn.results.size());
    an_edit_failed |= edits && !result;
    turn.results.push_back({call.id, result ? *result : "Refused: " + excerpt(result.error().message, 3000), !result});
    length += turn.results.back().text.size();
  }
  if (an_edit_failed) {
    for (const std::size_t index : edits_made) {
      turn.results[index] = {calls[index].id, "Not made, because another edit in this reply failed. Send them again.",
                             true};
    }
  } else {
    turn.edited = !edits_made.empty();
    draft = std::move(edited);
  }
  return turn;
}

}  // namespace regreen
