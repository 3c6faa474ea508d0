#include "frontends/github/signed_commits.h"

#include "base/text.h"

namespace regreen::github {
namespace {

std::string ref_path(const std::string& branch) { return "heads/" + replace_all(url_encoded(branch), "%2F", "/"); }

Result<std::string> create_object(const Api& api, const std::string& type, const Json& body) {
  // A retry can at worst create an unreferenced duplicate, so there is no need to look for the first object.
  const Response response = TRY(api.create("/git/" + type + "s", body, [] { return std::optional<Json>(); }));
  if (!response.ok()) return refusal("a new " + type, response);
  return text_at(response.body, "/sha");
}

}  // namespace

Result<std::string> create_tree(const Api& api, const std::string& base_tree, const std::string& changes) {
  Json entries = Json::array();
  const Strings fields = split(changes, '\0');
  for (std::size_t index = 0; index + 1 < fields.size(); index += 2) {
    // :OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS, and then the path
    const Strings words = split(fields[index], ' ');
    const bool is_deleted = words.at(4) == "D";
    entries.push_back({{"path", fields[index + 1]},
                       {"type", "blob"},
                       {"mode", is_deleted ? words.at(0).substr(1) : words.at(1)},
                       {"sha", is_deleted ? Json() : Json(words.at(3))}});
  }
  if (entries.empty()) return base_tree;
  return create_object(api, "tree", {{"base_tree", base_tree}, {"tree", entries}});
}

Result<std::string> create_signed_commit(const Api& api, const std::string& message, const std::string& tree,
                                         const std::string& parent) {
  // GitHub does not sign a commit that names an author or a committer.
  return create_object(api, "commit", {{"message", message}, {"tree", tree}, {"parents", Json::array({parent})}});
}

Result<> create_branch(const Api& api, const std::string& branch, const std::string& commit) {
  const auto find = [&]() -> Result<std::optional<Json>> {
    const Response found = TRY(api.request("GET", "/git/ref/" + ref_path(branch)));
    if (text_at(found.body, "/object/sha") != commit) return std::nullopt;
    return std::optional<Json>(std::in_place, found.body);
  };
  const Response response = TRY(api.create("/git/refs", {{"ref", "refs/heads/" + branch}, {"sha", commit}}, find));
  if (!response.ok()) return refusal(fmt::format("the new branch `{}`", branch), response);
  return {};
}

Result<> advance_branch(const Api& api, const std::string& branch, const std::string& commit) {
  TRY(api.call("PATCH", "/git/refs/" + ref_path(branch), {{"sha", commit}, {"force", false}}));
  return {};
}

}  // namespace regreen::github
