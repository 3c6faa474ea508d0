#include "frontends/github/api.h"

#include <ctime>

#include "base/interrupt.h"
#include "base/printable.h"
#include "base/regex.h"
#include "base/secrets.h"
#include "base/text.h"

namespace regreen::github {
namespace {

constexpr int kMaxTries = 4;
constexpr Seconds kLongestWait{3660};  // the primary limit starts anew each hour

std::optional<Seconds> wait_for_rate_limit(const HttpResponse& response, int tries) {
  const bool is_refused = response.status == 403 || response.status == 429;
  if (!is_refused && !(response.ok() && Regex(R"(^\{[^\\]*"type": ?"RATE_LIMITED")").search(response.body)))
    return std::nullopt;
  if (const auto wait = response.retry_after()) return wait;
  if (std::int64_t reset = 0; response.header("x-ratelimit-remaining") == "0" &&
                              Regex(R"((\d+))").matches(response.header("x-ratelimit-reset"), &reset))
    return Seconds(std::max<std::int64_t>(0, reset - std::time(nullptr)) + 1);
  if (response.status == 403 && !contains(response.body, "secondary rate")) return std::nullopt;
  return Seconds(60 * tries);
}

Response read(const HttpResponse& response) { return {response.status, parse_json(response.body)}; }

const Json* find_at(const Json& json, const std::string& pointer) {
  const Json::json_pointer place(pointer);
  return json.contains(place) ? &json.at(place) : nullptr;
}

}  // namespace

std::string Response::message() const {
  std::string text = text_at(body, "/message");
  for (const auto& error : body.is_object() ? body.value("errors", Json::array()) : Json::array())
    text += " " + text_at(error, "/message");
  return excerpt(trim(text), 500);
}

tl::unexpected<Error> refusal(const std::string& what, const Response& response) {
  const bool lacks_permission = response.status == 403 && contains(response.message(), "not accessible");
  return fail(ErrorKind::environment, "GitHub answered {} to {}: {}{}", response.status, what, response.message(),
              lacks_permission ? ". The job needs contents, issues and pull-requests: write under `permissions`" : "");
}

Result<HttpResponse> Api::send(const std::string& method, const std::string& url, const Json& body,
                               bool may_repeat) const {
  const HttpRequest request{.method = method,
                            .url = url,
                            .headers = {{"Authorization", "Bearer " + server_.token},
                                        {"Accept", "application/vnd.github+json"},
                                        {"Content-Type", "application/json"},
                                        {"X-GitHub-Api-Version", "2022-11-28"},
                                        {"User-Agent", "regreen"}},
                            .body = body.is_null() ? "" : to_text(redact_json(body)),
                            .stall_limit = Seconds(30)};
  for (int tries = 1;; ++tries) {
    const auto response = send_http(request);
    TRY(check_interrupt());
    std::optional<Seconds> wait = response ? wait_for_rate_limit(*response, tries) : std::nullopt;
    if (may_repeat && (response ? response->status >= 500 : response.error().is_transient)) wait = Seconds(tries);
    if (!wait || tries == kMaxTries || *wait > kLongestWait)
      return response ? Result<HttpResponse>(*response) : tl::unexpected<Error>(response.error());
    TRY(sleep_for(*wait));
  }
}

Result<Response> Api::request(const std::string& method, const std::string& path, const Json& body) const {
  return send(method, url_of(path), body, method != "POST").map(read);
}

Result<Json> Api::call(const std::string& method, const std::string& path, const Json& body) const {
  const Response response = TRY(request(method, path, body));
  if (!response.ok()) return refusal(method + " " + path, response);
  return response.body;
}

Result<Json> Api::list(const std::string& path) const {
  Json items = Json::array();
  for (std::string url = url_of(path) + (contains(path, "?") ? "&" : "?") + "per_page=100"; !url.empty();) {
    const HttpResponse page = TRY(send("GET", url, {}, true));
    const Response response = read(page);
    if (!response.ok() || !response.body.is_array()) return refusal("GET " + path, response);
    items.insert(items.end(), response.body.begin(), response.body.end());
    if (!Regex(R"re(<([^>]*)>;\s*rel="next")re").search(page.header("link"), &url)) url.clear();
    if (!url.empty() && !url.starts_with(server_.api_url + "/"))
      return fail(ErrorKind::environment, "GitHub's next page is on another server, which gets no token");
  }
  return items;
}

Result<Response> Api::create(const std::string& path, const Json& body,
                             const std::function<Result<std::optional<Json>>()>& find) const {
  for (int tries = 1;; ++tries) {
    Result<Response> response = request("POST", path, body);
    if (response ? response->status < 500 : response.error().kind != ErrorKind::environment) return response;
    TRY(sleep_for(Seconds(tries)));
    if (const auto made = TRY(find())) return Response{201, *made};
    if (tries == kMaxTries) return response;
  }
}

Result<> Api::graphql(const std::string& query, const Json& variables) const {
  const Response response =
      read(TRY(send("POST", server_.graphql_url, {{"query", query}, {"variables", variables}}, true)));
  if (response.ok() && !response.body.contains("errors")) return {};
  return refusal("a GraphQL request", response);
}

std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    const bool is_plain = std::isalnum(byte) != 0 || byte == '-' || byte == '.' || byte == '_' || byte == '~';
    encoded += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

std::string text_at(const Json& json, const std::string& pointer) {
  const Json* value = find_at(json, pointer);
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

std::int64_t number_at(const Json& json, const std::string& pointer) {
  const Json* value = find_at(json, pointer);
  return value != nullptr && value->is_number_integer() ? value->get<std::int64_t>() : 0;
}

}  // namespace regreen::github
