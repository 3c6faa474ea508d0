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

  // With the causes that a 422 lists.
  std::string message() const;
};

// The error for a response that is not ok(), with the remedy if a permission is missing.
tl::unexpected<Error> refusal(const std::string& what, const Response& response);

// GitHub's REST and GraphQL, with its rate limits waited out. Paths are below /repos/OWNER/NAME.
class Api {
 public:
  explicit Api(Server server) : server_(std::move(server)) {}

  const Server& server() const { return server_; }

  // A refusal is a response. Only what can be repeated safely is.
  Result<Response> request(const std::string& method, const std::string& path, const Json& body = {}) const;

  // The same, and a refusal is an error.
  Result<Json> call(const std::string& method, const std::string& path, const Json& body = {}) const;

  // Of every page.
  Result<Json> list(const std::string& path) const;

  // After a timeout or a 5xx the thing may have been made all the same, so `find` looks for it before another try.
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
