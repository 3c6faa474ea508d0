#pragma once

#include <vector>

#include "model/providers.h"
#include "streams.h"
#include "support/loopback.h"
#include "support/sandbox.h"

namespace regreen {

inline constexpr const char* kKey = "sk-test-kingfisher";

// A provider's service on loopback, and a conversation with it. It refuses what the real one would.
class Service {
 public:
  // Clears every provider's variables, and sets this one's key. `model` is PROVIDER/NAME.
  explicit Service(const std::string& model);

  // Answers are given in order, and the last one repeats.
  void will_send(Answer answer) { script_.push_back(std::move(answer)); }
  void will_stream(const std::vector<Json>& events);
  void will_say(const Said& said) { will_stream(events_of(provider_, said)); }

  // Asks, and adds to the conversation the reply and an answer to it.
  Result<Reply> ask();
  bool met_outage() const { return met_outage_; }

  std::string url() const { return server_.url(); }
  std::vector<Received> requests() const { return server_.requests(); }
  Json last_body() const { return parse_json(requests().back().body); }

  ModelOptions options;
  Request request;
  Strings notices;

 private:
  Answer answer_to(const Received& received);

  std::string provider_;
  std::vector<Answer> script_;
  std::size_t answered_ = 0;
  bool met_outage_ = false;
  Loopback server_;
};

void clear_provider_variables();

}  // namespace regreen
