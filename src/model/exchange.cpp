#include "model/exchange.h"

#include "model/event_stream.h"

namespace regreen {
namespace {

using Kind = ApiError::Kind;

// Each token comes in an event of some 300 bytes, and the longest replies have 128,000 tokens.
constexpr std::size_t kMaxStreamBytes = 64 << 20;
constexpr std::size_t kMaxReplyBytes = 4 << 20;

ApiError too_large() {
  return {.kind = Kind::permanent,
          .message = fmt::format("the reply is over the limit of {} MB", kMaxReplyBytes >> 20),
          .may_be_billed = true};
}

// Passes events to a reader until the stream ends or goes wrong.
class StreamConsumer {
 public:
  explicit StreamConsumer(ReplyReader& reader) : reader_(reader) {}

  // Returns whether more bytes are wanted.
  bool feed(std::string_view bytes) {
    for (const auto& data : events_.feed(bytes)) take(data);
    if (wants_more() && events_.pending() > kMaxReplyBytes) error_ = too_large();
    return wants_more();
  }

  std::optional<ApiError> finish() {
    take(events_.finish());
    return error_;
  }

 private:
  bool wants_more() const { return !ended_ && !error_; }

  void take(std::string_view data) {
    if (!wants_more() || data.empty()) return;
    const WireJson event = parse_wire(data);
    if (data == "[DONE]") {
      ended_ = true;
    } else if (data.starts_with('<')) {
      error_ = {Kind::outage, "the answer is a web page, not a model's reply (check --base-url)"};
    } else if (event.is_discarded()) {
      // Skipping the event could leave a hole in a file that the model is writing.
      error_ = {Kind::transient, "the stream holds an event that is not JSON"};
    } else {
      error_ = api_error_in(WireView(event));
      ended_ = !reader_.take(WireView(event));
    }
  }

  ReplyReader& reader_;
  EventStream events_;
  std::optional<ApiError> error_;
  bool ended_ = false;
};

// A permanent failure before anything was sent, such as a bad certificate, does not depend on the request.
ApiError api_error_of(const HttpError& error) {
  const Kind permanent = error.was_sent ? Kind::permanent : Kind::outage;
  return {.kind = error.is_transient ? Kind::transient : permanent,
          .message = error.message,
          .may_be_billed = error.was_sent};
}

}  // namespace

tl::expected<Reply, ApiError> exchange_once(HttpRequest request, ReplyReader& reader, std::size_t turn) {
  StreamConsumer consumer(reader);
  request.size_limit = kMaxStreamBytes;
  request.on_body = [&](std::string_view bytes) { return consumer.feed(bytes); };
  const auto response = send_http(request);
  if (!response) return tl::unexpected(api_error_of(response.error()));
  if (!response->ok()) return tl::unexpected(api_error_of(*response));
  const std::optional<ApiError> stream_error = consumer.finish();
  std::optional<Reply> reply = stream_error ? std::nullopt : reader.reply(CallIds(turn));
  if (!reply) {
    ApiError api_error = stream_error.value_or(ApiError{Kind::transient, "the stream ended before the reply did"});
    // Services report tokens at the end of a stream.
    api_error.may_be_billed |= api_error.kind == Kind::transient;
    return tl::unexpected(std::move(api_error));
  }
  if (reply->native.size() > kMaxReplyBytes) return tl::unexpected(too_large());
  return std::move(*reply);
}

}  // namespace regreen
