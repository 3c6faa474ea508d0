#include "frontends/github/pull_request.h"

#include "base/regex.h"
#include "base/text.h"
#include "report/markdown.h"

namespace regreen::github {
namespace {

constexpr std::string_view kBlockStart = "\n<!-- regreen: evidence -->\n";
constexpr std::string_view kBlockEnd = "\n<!-- regreen: end -->";
constexpr std::string_view kOpenedByRegreen = "<!-- regreen: opened -->";

}  // namespace

void PullRequest::set_section(const std::string& target, const std::string& markdown) {
  // Not even a fenced block may seem to start another section.
  sections_[fmt::format("{:016x}", stable_hash(target))] = replace_all(markdown, "<!-- regreen", "<!--  regreen");
}

Result<std::optional<Json>> PullRequest::find() const {
  const std::string& repository = api_.server().repository;
  const Json found = TRY(api_.list("/pulls?state=open&head=" +
                                   url_encoded(repository.substr(0, repository.find('/')) + ":" + spec_.branch)));
  return found.empty() ? std::nullopt : std::optional<Json>(std::in_place, found.front());
}

std::string PullRequest::body_from(const std::string& old) const {
  static const Regex section(R"((?s)^([0-9a-f]+) -->\n(.*))");
  const std::string text = replace_all(old, "\r\n", "\n");
  const std::size_t start = std::min(text.find(kBlockStart), text.size());
  const std::size_t end = std::min(text.find(kBlockEnd, start), text.size());
  const std::string after = text.substr(std::min(end + kBlockEnd.size(), text.size()));
  std::map<std::string, std::string> sections = sections_;
  for (const auto& piece :
       split(replace_all(text.substr(start, end - start), "<!-- regreen: target ", "\x1e"), '\x1e')) {
    if (std::string hash, markdown; section.matches(piece, &hash, &markdown)) sections.emplace(hash, markdown);
  }
  // Each section starts with its target's name, so sorting by text sorts by target.
  std::multimap<std::string, std::string> in_order;
  for (const auto& [hash, markdown] : sections) {
    if (!markdown.empty()) in_order.emplace(markdown, hash);
  }
  std::string block;
  std::size_t left_out = 0;
  for (const auto& [markdown, hash] : in_order) {
    const bool fits = start + after.size() + block.size() + markdown.size() < kLongestMarkdown;
    if (fits) block += fmt::format("<!-- regreen: target {} -->\n{}", hash, markdown);
    left_out += fits ? 0 : 1;
  }
  const std::string more =
      left_out > 0 ? fmt::format("The evidence for {} more is in the job's summary.\n\n", count_of(left_out, "file"))
                   : "";
  return fmt::format("{}{}{}{}{}{}", text.substr(0, start), kBlockStart, more, block, kBlockEnd, after);
}

Result<std::int64_t> PullRequest::look_up() {
  if (const auto found = TRY(find())) pull_ = *found;
  return number();
}

Result<> PullRequest::open() {
  if (number() != 0 || is_forbidden_ || TRY(look_up()) != 0) return {};
  const std::string start =
      fmt::format("{}\n{}", kOpenedByRegreen, spec_.issue != 0 ? fmt::format("Closes #{}\n", spec_.issue) : "");
  Json fields = {{"title", spec_.title},
                 {"head", spec_.branch},
                 {"base", spec_.base},
                 {"body", body_from(start)},
                 {"draft", true}};
  const auto create = [&] { return api_.create("/pulls", fields, [&] { return find(); }); };
  Response response = TRY(create());
  if (contains(response.message(), "Draft pull requests are not supported")) {
    fields["draft"] = false;
    response = TRY(create());
  }
  is_forbidden_ = response.status == 403 && contains(response.message(), "not permitted to create");
  if (response.ok()) {
    fields.update(response.body);
    pull_ = fields;
  }
  if (contains(response.message(), "already exists")) TRY(look_up());
  if (number() != 0 || is_forbidden_) return {};
  return refusal(fmt::format("a new pull request for `{}`", spec_.branch), response);
}

Result<> PullRequest::finish(bool is_ready) {
  // Fetch the pull request again, since someone may have edited its body.
  if (TRY(look_up()) == 0) return {};
  const std::string body = body_from(text_at(pull_, "/body"));
  if (!sections_.empty()) TRY(api_.call("PATCH", fmt::format("/pulls/{}", number()), {{"body", body}}));
  if (!is_ready || pull_.value("draft", Json()) != true || !contains(body, kOpenedByRegreen)) return {};
  return api_.graphql(
      "mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { clientMutationId } }",
      {{"id", text_at(pull_, "/node_id")}});
}

std::string PullRequest::location_text() const {
  if (number() != 0) return fmt::format("The pull request is #{}.\n\n", number());
  if (!is_forbidden_) return "";
  const Server& server = api_.server();
  const auto in_path = [](const std::string& branch) { return replace_all(url_encoded(branch), "%2F", "/"); };
  return fmt::format(
      "The change is pushed, but workflows may not open pull requests here: see Settings, Actions, General. "
      "[Open it yourself]({}/{}/compare/{}...{}?expand=1).\n\n",
      server.web_url, server.repository, in_path(spec_.base), in_path(spec_.branch));
}

}  // namespace regreen::github
