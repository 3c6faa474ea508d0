#include "report/json_report.h"

#include "base/printable.h"
#include "base/secrets.h"
#include "journal/encoding.h"

namespace regreen {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const std::optional<Tally>& tally) {
  return tally ? Json{{"passed", tally->passed}, {"failed", tally->failed}, {"skipped", tally->skipped}} : Json();
}

Json json_of(const std::optional<CaseTotals>& totals) {
  if (!totals) return {};
  Json causes = Json::array();
  for (const auto& [cause, cases, targets] : totals->causes)
    causes.push_back({{"cause", printable(cause)}, {"cases", cases}, {"targets", targets}});
  return {{"total", totals->migrated + totals->left},
          {"migrated", totals->migrated},
          {"left", totals->left},
          {"files_not_counted", totals->files_not_counted},
          {"causes", causes}};
}

Json json_of(const Summary::Task& task) {
  const TaskEnded& result = task.result;
  Json reasons = Json::array();
  for (const auto& reason : result.reasons) {
    reasons.push_back({{"check", reason.check},
                       {"message", printable(reason.message)},
                       {"path", or_null(reason.path)},
                       {"line", reason.line > 0 ? Json(reason.line) : Json()},
                       {"detail", or_null(reason.detail)},
                       {"cause", or_null(printable(reason.cause))}});
  }
  return {
      {"target", task.target},       {"status", name_of(result.status)},
      {"by", or_null(result.by)},    {"attempts", result.attempts},
      {"diff", result.diff},         {"files", result.files},
      {"reasons", reasons},          {"tests", {{"before", json_of(result.before)}, {"after", json_of(result.after)}}},
      {"evidence", result.evidence}, {"caveats", result.caveats},
      {"figures", result.figures},   {"exhibit", or_null(result.exhibit)},
      {"landed", result.landed},     {"patch", or_null(result.patch)},
      {"seconds", result.seconds},   {"usage", regreen::json_of(task.usage)},
  };
}

}  // namespace

std::string json_document(Json fields) {
  fields["format"] = kJsonFormat;
  // GitHub's runner would read "##[" as a command. The escaped form parses to the same JSON.
  return replace_all(to_text(redact_json(std::move(fields)), 2), "##[", R"(#\u0023[)") + "\n";
}

Json json_of(const Summary& summary) {
  Json tasks = Json::array();
  for (const auto& task : summary.tasks) tasks.push_back(json_of(task));
  Json causes = Json::array();
  for (const auto& [check, message, targets] : causes_in(summary))
    causes.push_back({{"check", check}, {"message", message}, {"targets", targets}});
  Json caveats = Json::array();
  for (const auto& caveat : caveats_in(summary))
    caveats.push_back({{"message", caveat.message}, {"targets", caveat.targets}});
  return {{"caveats", caveats},       {"skipped", summary.skipped},      {"run", summary.run},
          {"recipe", summary.recipe}, {"model", summary.model},          {"tasks", tasks},
          {"causes", causes},         {"usage", json_of(summary.usage)}, {"cases", json_of(case_totals_in(summary))}};
}

Json json_of(const Usage& usage) {
  return {{"requests", usage.requests},
          {"input_tokens", usage.input_tokens},
          {"cached_tokens", usage.cached_tokens},
          {"output_tokens", usage.output_tokens},
          {"cost_usd", usage.cost_usd ? Json(*usage.cost_usd) : Json()}};
}

Json json_of(const std::vector<Entry>& entries) {
  Json events = Json::array();
  for (const auto& entry : entries) {
    const auto [kind, data] = encode(entry.event);
    events.push_back({{"target", or_null(entry.target)}, {"kind", kind}, {"data", parse_json(data)}});
  }
  return events;
}

}  // namespace regreen
