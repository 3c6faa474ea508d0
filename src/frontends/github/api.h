#pragma once

#include <functional>
#include <optional>

#include "base/http.h"
#include "base/json.h"

namespace regreen::github {

struct Server {
  std::string api_url, graphql_url, web_url;
  std::string repository;  // OWNER/NAME
  std::string token;
};

struct Response {
  int status = 0;
  Json body;

  bool ok() const { return status / 100 == 2; }

  // GitHub's error message, with the causes that a 422 response lists.
  std::string message() const;
};

// The error for a response that is not ok(), with the remedy if a permission is missing.
tl::unexpected<Error> refusal(const std::string& what, const Response& response);

// GitHub's REST and GraphQL, with its rate limits waited out. Paths are below /repos/OWNER/NAME.
class Api {
 public:
  explicit Api(Server server) : server_(std::move(server)) {}

  const Server& server() const { return server_; }

  // An HTTP error status is returned as a Response. A POST is retried only after a rate limit, as it may have taken
  // effect.
  Result<Response> request(const std::string& method, const std::string& path, const Json& body = {}) const;

  // Like request(), but returns the body, and fails on an HTTP error status.
  Result<Json> call(const std::string& method, const std::string& path, const Json& body = {}) const;

  // The items of all pages of a paginated list.
  Result<Json> list(const std::string& path) const;

  // POSTs `body`. After a timeout or a 5xx the object may exist anyway, so `find` looks for it before a retry.
  Result<Response> create(const std::string& path, const Json& body,
                          const std::function<Result<std::optional<Json>>()>& find) const;

  Result<> graphql(const std::string& query, const Json& variables) const;

 private:
  Result<HttpResponse> send(const std::string& method, const std::string& url, const Json& body, bool may_repeat) const;
  std::string url_of(const std::string& path) const { return server_.api_url + "/repos/" + server_.repository + path; }

  Server server_;
};

std::string url_encoded(std::string_view text);

// "" and 0 for what is missing, null or of another type.
std::string text_at(const Json& json, const std::string& pointer);
std::int64_t number_at(const Json& json, const std::string& pointer);

}  // namespace regreen::github
