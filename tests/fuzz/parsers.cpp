#include "fuzz/parsers.h"

#include <stdexcept>

#include "frontends/github/issue_request.h"
#include "model/api_error.h"
#include "model/dialect.h"
#include "model/event_stream.h"
#include "propose/text_protocol.h"
#include "propose/tools.h"
#include "testing/reports.h"

namespace regreen {
namespace {

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

// No parser writes to it, so one serves for all inputs.
const Project& project() {
  static const Scratch scratch = Scratch::create().value();
  static const Project made = [] {
    const fs::path root = scratch.path() / "project";
    require(write_file(root / "a.py", "import os\n\ndef half(n):\n    return n\n").has_value(), "files can be written");
    require(write_file(root / "spec/a_spec.rb", "describe 'a' do\nend\n").has_value(), "files can be written");
    return Project{root, root};
  }();
  return made;
}

void event_streams(std::string_view bytes) {
  EventStream whole, split;
  Strings events = whole.feed(bytes);
  Strings piecemeal;
  for (std::size_t at = 0; at < bytes.size(); at += 3) append(piecemeal, split.feed(bytes.substr(at, 3)));
  require(piecemeal == events, "a stream parses alike wherever it is split");
  events.push_back(whole.finish());
  for (const auto new_reader : {new_messages_reader, new_responses_reader, new_chat_reader, new_openrouter_reader}) {
    const auto reader = new_reader();
    for (const auto& data : events) {
      const WireJson event = parse_wire(data);
      if (event.is_discarded() || api_error_in(WireView(event)) || !reader->take(WireView(event))) break;
    }
    const auto reply = reader->reply(CallIds(1));
    require(!reply || reply->ending == StopReason::complete || reply->calls.empty(), "only a complete reply has calls");
  }
}

void text_protocol(std::string_view reply) {
  Draft draft(project(), {}, {.targets = {"a.py"}});
  const auto calls = calls_in_text(reply, draft);
  // Searching starts git, which would take all the time.
  if (!calls || contains(reply, "search") || contains(reply, "see_file")) return;
  SeenLines seen;
  seen.add(draft.peek(draft.scope().targets.front()).value_or(""));
  use_tools(draft, seen, *calls);
  for (const auto& [path, file] : draft.change()) require(path == "a.py", "only the target is edited");
}

void runner_output(std::string_view bytes) {
  static const auto workspace = Workspace::open(project(), {.isolation = Isolation::copy}).value();
  const fs::path report = workspace->shared_folder() / "report";
  require(write_file(report, bytes).has_value(), "files can be written");
  Recorder recorder(*workspace, {.status = 1, .output = printable(bytes)});
  read_transcript(recorder);
  for (const auto read : {read_events, read_go, read_cargo}) read(report, recorder);
  read_junit(report, "maven", "", recorder);
  for (const TestResult& test : recorder.take().tests)
    require(!contains(test.id + test.message, "\x1b"), "no escape sequence reaches the ledger");
}

void issue_bodies(std::string_view body) {
  Strings paths = github::read_issue(body, "speedup", project()).value_or(github::IssueRequest()).paths;
  const std::string command = github::command_in(body).value_or(std::string(body));
  append(paths, github::parse_command(command, "speedup", project()).value_or(github::SlashCommand()).paths);
  for (const auto& path : paths)
    require(project().resolve(path) && !path.starts_with('-'), "a path lies in the project, and is no flag");
}

}  // namespace

const std::map<std::string, void (*)(std::string_view)>& fuzzed_parsers() {
  static const std::map<std::string, void (*)(std::string_view)> parsers = {{"event-streams", event_streams},
                                                                            {"text-protocol", text_protocol},
                                                                            {"runner-output", runner_output},
                                                                            {"issue-bodies", issue_bodies}};
  return parsers;
}

}  // namespace regreen
