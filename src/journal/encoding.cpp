#include "journal/encoding.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <array>
#include <span>

#include "base/json.h"
#include "base/printable.h"
#include "base/secrets.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace regreen {

// A field that an older release did not write keeps its default.
#define STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

NLOHMANN_JSON_SERIALIZE_ENUM(StopReason, {{StopReason::complete, "complete"},
                                          {StopReason::cut_off, "cut_off"},
                                          {StopReason::refused, "refused"},
                                          {StopReason::overflow, "overflow"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Status, {{Status::error, "error"},
                                      {Status::accepted, "accepted"},
                                      {Status::unchanged, "unchanged"},
                                      {Status::partial, "partial"},
                                      {Status::rejected, "rejected"},
                                      {Status::conflict, "conflict"},
                                      {Status::pending, "pending"},
                                      {Status::paused, "paused"},
                                      {Status::review, "review"}})
STORED(Tally, passed, failed, skipped)
STORED(Usage, requests, input_tokens, cached_tokens, output_tokens, cost_usd)
STORED(ToolCall, id, name, arguments)
STORED(Reply, text, calls, ending, usage, native)
STORED(Finding, check, message, path, line, detail, cause)
STORED(RunStarted, recipe, model, folder, arguments, targets, prompts, branch, skipped, is_brief)
STORED(Progress, text)
STORED(Notice, text)
STORED(BaselineTaken, tests, remaining, report)
STORED(ConversationStarted, system, tools, fingerprint)
STORED(Asked, results, text)
STORED(Answered, reply)
STORED(Unusable, why)
STORED(Judged, by, diff, objections, remaining, tests, figures)
STORED(TaskEnded, status, by, attempts, diff, files, reasons, before, after, evidence, caveats, figures, exhibit,
       landed, patch, seconds, spent_elsewhere)

// File contents may be any bytes and must round-trip exactly, so they are stored as hexadecimal.
void to_json(Json& out, const FileChange& file) {
  const auto hex = [](const std::optional<std::string>& bytes) {
    if (!bytes) return Json();
    const std::span all(reinterpret_cast<const unsigned char*>(bytes->data()), bytes->size());
    return Json(fmt::format("{:02x}", fmt::join(all, "")));
  };
  out = {{"before", hex(file.before)}, {"after", hex(file.after)}};
}

void from_json(const Json& in, FileChange& file) {
  const auto bytes = [](const Json& hex) -> std::optional<std::string> {
    if (hex.is_null()) return std::nullopt;
    const auto& digits = hex.get_ref<const std::string&>();
    std::string text;
    for (std::size_t i = 0; i < digits.size(); i += 2)
      text += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
    return text;
  };
  file = {bytes(in.at("before")), bytes(in.at("after"))};
}

STORED(PendingChange, ended, change)

namespace {

// The stored name of each event type, in the order of Event's alternatives. The kind "kept" is a PendingChange.
constexpr std::array<std::string_view, std::variant_size_v<Event>> kKinds = {
    "run_started", "progress", "notice", "baseline", "conversation", "asked",
    "answered",    "unusable", "judged", "kept",     "task_ended"};

template <std::size_t index = 0>
Result<Event> decode_as(std::string_view kind, const Json& data) {
  if constexpr (index == kKinds.size()) {
    return fail(ErrorKind::environment, "the journal holds an event of the unknown kind '{}'", kind);
  } else {
    if (kind != kKinds[index]) return decode_as<index + 1>(kind, data);
    return data.get<std::variant_alternative_t<index, Event>>();
  }
}

}  // namespace

EncodedEvent encode(const Event& event) {
  const Json data = std::visit([](const auto& alternative) { return Json(alternative); }, event);
  return {std::string(kKinds.at(event.index())), to_text(redact_json(data))};
}

Result<Event> decode(const EncodedEvent& encoded) {
  try {
    return decode_as(encoded.kind, Json::parse(encoded.data));
  } catch (const std::exception& error) {
    return fail(ErrorKind::environment, "a stored event is damaged: {}", error.what());
  }
}

std::string name_of(Status status) { return Json(status); }

}  // namespace regreen
