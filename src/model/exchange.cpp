#include "model/exchange.h"

#include "model/event_stream.h"

namespace regreen {
namespace {

using Kind = Setback::Kind;

// Each token comes in an event of some 300 bytes, and the longest replies have 128,000 tokens.
constexpr std::size_t kLargestStream = 64 << 20;
constexpr std::size_t kLargestReply = 4 << 20;

Setback too_large() {
  return {Kind::lasting, fmt::format("the reply is over the limit of {} MB", kLargestReply >> 20)};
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

  std::optional<Setback> finish() {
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
      setback_ = {Kind::lasting, "the answer is a web page, not a model's reply (check --base-url)"};
    } else if (event.is_discarded()) {
      // Skipping it could leave a hole in a file that the model is writing.
      setback_ = {Kind::glitch, "the stream holds an event that is not JSON"};
    } else {
      setback_ = setback_in(WireView(event));
      ended_ = !reader_.take(WireView(event));
    }
  }

  ReplyReader& reader_;
  EventStream events_;
  std::optional<Setback> setback_;
  bool ended_ = false;
};

Setback setback_of(const HttpError& error) { return {error.passing ? Kind::glitch : Kind::lasting, error.message}; }

}  // namespace

tl::expected<Reply, Setback> exchange_once(HttpRequest request, ReplyReader& reader, std::size_t turn) {
  Listener listener(reader);
  request.size_limit = kLargestStream;
  request.on_body = [&](std::string_view bytes) { return listener.hear(bytes); };
  const auto response = send_http(request);
  if (!response) return tl::unexpected(setback_of(response.error()));
  if (!response->ok()) return tl::unexpected(setback_of(*response));
  if (auto setback = listener.finish()) return tl::unexpected(std::move(*setback));

  std::optional<Reply> reply = reader.reply(CallIds(turn));
  if (!reply) return tl::unexpected(Setback{Kind::glitch, "the stream ended before the reply did"});
  if (reply->native.size() > kLargestReply) return tl::unexpected(too_large());
  return std::move(*reply);
}

}  // namespace regreen
