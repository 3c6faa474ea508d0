#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/result.h"

namespace regreen {

using HttpHeaders = std::map<std::string, std::string>;

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  HttpHeaders headers;
  std::string body;
  Seconds stall_limit{60};  // with no byte moving either way
  Seconds time_limit{3600};
  std::size_t size_limit = 16 << 20;  // on the response, streamed or not

  // Takes the body of a successful response as it comes, in place of HttpResponse::body. Says whether it wants more.
  std::function<bool(std::string_view)> on_body;
};

struct HttpResponse {
  int status = 0;
  HttpHeaders headers;  // by names in lower case
  std::string body;     // only its start, unless the response is ok()

  bool ok() const { return status / 100 == 2; }

  // The value, or "" where there is none.
  std::string header(const std::string& name) const;

  // How long the server asks to be left alone.
  std::optional<Seconds> retry_after() const;
};

struct HttpError : Error {
  bool passing = false;   // the same request may succeed later
  bool was_sent = false;  // the server may have acted on the request
};

// Any status is a response. A redirect is not followed, so credentials reach no host but the one named.
tl::expected<HttpResponse, HttpError> send_http(const HttpRequest& request);

// The host and port of an http or https address: the part that is fit for a message, as the rest may hold a password.
Result<std::string> host_of(const std::string& url);

// Whether the address is on this machine or a private network. No name is looked up.
bool is_local_address(const std::string& url);

}  // namespace regreen
