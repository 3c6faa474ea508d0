#include "model/exchange.h"

#include "model/event_stream.h"

namespace regreen {
namespace {

using Kind = ApiError::Kind;

// Each token comes in an event of some 300 bytes, and the longest replies have 128,000 tokens.
constexpr std::size_t kLargestStream = 64 << 20;
constexpr std::size_t kLargestReply = 4 << 20;

ApiError too_large() {
  return {.kind = Kind::permanent,
          .message = fmt::format("the reply is over the limit of {} MB", kLargestReply >> 20),
          .may_be_billed = true};
}

// Passes events to a reader until the stream ends or goes wrong.
class Listener {
 public:
  explicit Listener(ReplyReader& reader) : reader_(reader) {}

  // Says whether more bytes are wanted.
  bool hear(std::string_view bytes) {
    for (const auto& data : events_.feed(bytes)) take(data);
    if (listening() && events_.pending() > kLargestReply) setback_ = too_large();
    return listening();
  }

  std::optional<ApiError> finish() {
    take(events_.finish());
    return setback_;
  }

 private:
  bool listening() const { return !ended_ && !setback_; }

  void take(std::string_view data) {
    if (!listening() || data.empty()) return;
    const WireJson event = parse_wire(data);
    if (data == "[DONE]") {
      ended_ = true;
    } else if (data.starts_with('<')) {
      setback_ = {Kind::outage, "the answer is a web page, not a model's reply (check --base-url)"};
    } else if (event.is_discarded()) {
      // Skipping it could leave a hole in a file that the model is writing.
      setback_ = {Kind::transient, "the stream holds an event that is not JSON"};
    } else {
      setback_ = setback_in(WireView(event));
      ended_ = !reader_.take(WireView(event));
    }
  }

  ReplyReader& reader_;
  EventStream events_;
  std::optional<ApiError> setback_;
  bool ended_ = false;
};

// A lasting failure before anything was sent, such as a bad certificate, does not depend on the request.
ApiError setback_of(const HttpError& error) {
  const Kind permanent = error.was_sent ? Kind::permanent : Kind::outage;
  return {
      .kind = error.passing ? Kind::transient : permanent, .message = error.message, .may_be_billed = error.was_sent};
}

}  // namespace

tl::expected<Reply, ApiError> exchange_once(HttpRequest request, ReplyReader& reader, std::size_t turn) {
  Listener listener(reader);
  request.size_limit = kLargestStream;
  request.on_body = [&](std::string_view bytes) { return listener.hear(bytes); };
  const auto response = send_http(request);
  if (!response) return tl::unexpected(setback_of(response.error()));
  if (!response->ok()) return tl::unexpected(setback_of(*response));
  const std::optional<ApiError> interruption = listener.finish();
  std::optional<Reply> reply = interruption ? std::nullopt : reader.reply(CallIds(turn));
  if (!reply) {
    ApiError api_error = interruption.value_or(ApiError{Kind::transient, "the stream ended before the reply did"});
    // Services report tokens at the end of a stream.
    api_error.may_be_billed |= api_error.kind == Kind::transient;
    return tl::unexpected(std::move(api_error));
  }
  if (reply->native.size() > kLargestReply) return tl::unexpected(too_large());
  return std::move(*reply);
}

}  // namespace regreen
