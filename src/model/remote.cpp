#include "model/remote.h"

#include <cmath>
#include <mutex>
#include <random>

#include "base/interrupt.h"
#include "model/exchange.h"
#include "model/ollama.h"

namespace regreen {
namespace {

using Kind = Setback::Kind;

constexpr int kTriesAfterGlitch = 5;
constexpr int kTriesWhileBusy = 8;  // spans a minute, the window of most rate limits
constexpr Seconds kLongestWait{300};

constexpr const char* kTruncated =
    "Ollama cut the prompt to fit its context; start it with OLLAMA_CONTEXT_LENGTH=64000 or more";

// The jitter keeps jobs that failed together from returning together.
Seconds backoff(Seconds first, int tries) {
  thread_local std::minstd_rand random(std::random_device{}());
  return first * std::exp2(tries - 1) * std::uniform_real_distribution(1.0, 1.25)(random);
}

class Remote : public Model {
 public:
  Remote(Endpoint endpoint, ModelOptions options) : endpoint_(std::move(endpoint)), options_(std::move(options)) {}

  Result<Reply> ask(const Request& request) override {
    const HttpRequest post{.method = "POST",
                           .url = endpoint_.url,
                           .headers = endpoint_.headers,
                           .body = wire_text(endpoint_.dialect.write(request, endpoint_.model)),
                           .stall_limit = options_.stall_limit};
    Usage usage{.requests = 1};
    for (int tries = 1;; ++tries) {
      TRY(wait_for_turn());
      const auto reader = endpoint_.dialect.new_reader();
      auto outcome = exchange_once(post, *reader, request.turns.size());
      const Consumption consumed = reader->consumption();
      // A stream that broke off is charged for too.
      if (outcome || consumed.input > 0) usage += usage_of(consumed, price(consumed.input));

      if (outcome && endpoint_.truncates_silently && ollama_truncated(request, consumed.input)) {
        notify(kTruncated);
        return Reply{.text = kTruncated, .ending = Ending::overflow, .usage = usage};
      }
      if (outcome) {
        outcome->usage = usage;
        return settled(std::move(*outcome));
      }
      const Setback& setback = outcome.error();
      if (setback.kind == Kind::overflow) return Reply{setback.message, {}, Ending::overflow, usage};
      if (setback.kind == Kind::filtered) return Reply{setback.message, {}, Ending::refused, usage};
      TRY(wait_to_retry(setback, tries));
    }
  }

  std::optional<Price> price(std::int64_t input_tokens) const override {
    if (options_.price || !endpoint_.has_listed_prices) return options_.price;
    return listed_price(endpoint_.model, input_tokens);
  }

 private:
  // Fails where another try would not help.
  Result<> wait_to_retry(const Setback& setback, int tries) {
    TRY(check_interrupt());  // which may be what ended the try
    const std::string what = fmt::format("{}: {}", options_.name, setback.message);
    if (setback.kind == Kind::bad_key) return fail(Fault::environment, "{} (check {})", what, endpoint_.key_variable);
    if (setback.kind == Kind::lasting) return fail(Fault::environment, "{}", what);
    if (tries >= (setback.kind == Kind::busy ? kTriesWhileBusy : kTriesAfterGlitch)) {
      return fail(Fault::environment, "{} (tried {} times)", what, tries);
    }
    const Seconds wait = setback.wait.value_or(backoff(options_.first_retry_wait, tries));
    if (wait > kLongestWait) return fail(Fault::environment, "{} (try again in {:.0f} s)", what, wait.count());
    notify(fmt::format("{}; trying again in {:.1f} s", what, wait.count()));
    if (setback.kind == Kind::busy) {
      const std::scoped_lock guard(mutex_);
      quiet_until_ = std::max(quiet_until_, age_.elapsed() + wait);
    }
    return sleep_for(wait);
  }

  // A rate limit that one job has met holds for all.
  Result<> wait_for_turn() {
    const auto left = [&] {
      const std::scoped_lock guard(mutex_);
      return quiet_until_ - age_.elapsed();
    };
    for (Seconds wait = left(); wait > Seconds(0); wait = left()) TRY(sleep_for(backoff(wait, 1)));
    return {};
  }

  void notify(const std::string& line) const {
    if (options_.on_notice) options_.on_notice(line);
  }

  Endpoint endpoint_;
  ModelOptions options_;
  Stopwatch age_;
  std::mutex mutex_;
  Seconds quiet_until_{};
};

}  // namespace

std::unique_ptr<Model> open_remote(Endpoint endpoint, ModelOptions options) {
  return std::make_unique<Remote>(std::move(endpoint), std::move(options));
}

}  // namespace regreen
