#pragma once

// All in the header, so that only the tests that use it need cpp-httplib.

#include <httplib.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/http.h"
#include "base/json.h"
#include "base/text.h"

namespace regreen {

struct Received {
  std::string method;
  std::string target;   // the path and the query
  HttpHeaders headers;  // by names in lower case
  std::string body;
};

struct Answer {
  // What follows the body.
  enum class Then { end, drop_connection, fall_silent, repeat_filler };

  std::string body;
  int status = 200;
  HttpHeaders headers;
  Then then = Then::end;
  std::string filler;
};

// A reply of Chat Completions.
inline Answer streamed(const std::string& text) {
  const Json chunk = {{"choices", {{{"index", 0}, {"delta", {{"content", text}}}, {"finish_reason", "stop"}}}},
                      {"usage", {{"prompt_tokens", 1000}, {"completion_tokens", 1000}}}};
  return {"data: " + to_text(chunk) + "\n\ndata: [DONE]\n\n"};
}

// An HTTP server on this machine that lasts for one test.
class Loopback {
 public:
  // `handler` is given one request at a time.
  explicit Loopback(std::function<Answer(const Received&)> handler) : handler_(std::move(handler)) {
    std::signal(SIGPIPE, SIG_IGN);
    const auto serve = [this](const httplib::Request& in, httplib::Response& out) { send(answer_to(in), out); };
    server_.Get(".*", serve).Post(".*", serve).Put(".*", serve).Patch(".*", serve).Delete(".*", serve);
    server_.set_tcp_nodelay(true);
    port_ = server_.bind_to_any_port("127.0.0.1");
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();
  }

  ~Loopback() {
    closing_ = true;
    closing_.notify_all();
    server_.stop();
  }

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

  std::vector<Received> requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  Answer answer_to(const httplib::Request& request) {
    Received received{request.method, request.target, {}, request.body};
    for (const auto& [name, value] : request.headers) received.headers[lowercase(name)] = value;
    const std::scoped_lock lock(mutex_);
    requests_.push_back(received);
    return handler_(received);
  }

  void send(const Answer& answer, httplib::Response& response) const {
    response.status = answer.status;
    for (const auto& [name, value] : answer.headers) response.set_header(name, value);
    response.set_chunked_content_provider("application/octet-stream", [this, answer](auto, httplib::DataSink& sink) {
      const auto write = [&](const std::string& bytes) { return sink.write(bytes.data(), bytes.size()); };
      if (!answer.body.empty()) write(answer.body);
      while (answer.then == Answer::Then::repeat_filler && !closing_ && write(answer.filler)) continue;
      if (answer.then == Answer::Then::fall_silent) closing_.wait(false);
      if (answer.then == Answer::Then::end) sink.done();
      return answer.then == Answer::Then::end;
    });
  }

  std::function<Answer(const Received&)> handler_;
  mutable std::mutex mutex_;
  std::vector<Received> requests_;
  std::atomic<bool> closing_ = false;
  int port_ = 0;
  httplib::Server server_;
  std::jthread thread_;
};

}  // namespace regreen
