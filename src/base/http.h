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
  Seconds stall_limit{60};  // how long no data may be sent or received
  Seconds time_limit{3600};
  std::size_t size_limit = 16 << 20;  // of the response, streamed or not

  // Receives a successful response's body in chunks, instead of HttpResponse::body. Returns false to stop the transfer.
  std::function<bool(std::string_view)> on_body;
};

struct HttpResponse {
  int status = 0;
  HttpHeaders headers;  // names are lower case
  std::string body;     // truncated unless ok()

  bool ok() const { return status / 100 == 2; }

  // Empty if the header is absent.
  std::string header(const std::string& name) const;

  // How long the server asks the client to wait before retrying.
  std::optional<Seconds> retry_after() const;
};

struct HttpError : Error {
  bool is_transient = false;  // transient: a retry may succeed
  bool was_sent = false;      // the server may have acted on the request
};

// An HTTP error status is a response, not an error. Redirects are not followed, so credentials go only to the URL's
// host.
tl::expected<HttpResponse, HttpError> send_http(const HttpRequest& request);

// The host and port of an http or https URL. Messages show only these, since the rest may contain a password.
Result<std::string> host_of(const std::string& url);

// Whether the address is on this machine or a private network. Makes no DNS lookup.
bool is_local_address(const std::string& url);

}  // namespace regreen
