#include "recipes/enzyme/rules/locator.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kLongestText = 60;

const std::map<std::string, std::string> kAttributeOfQuery = {
    {"PlaceholderText", "placeholder"}, {"AltText", "alt"}, {"TestId", "data-testid"}};

// For an absence, where no element was ever seen to learn from.
const std::map<std::string, std::string> kRoleOfTag = {{"button", "button"},  {"img", "img"},     {"li", "listitem"},
                                                       {"nav", "navigation"}, {"table", "table"}, {"option", "option"}};

int heading_level(const Element& element) { return Regex("h[1-6]").matches(element.tag) ? element.tag[1] - '0' : 0; }

bool matches(const Query& query, const Element& element) {
  if (query.by == "Role") {
    return has(element.roles, query.text) && (query.hidden || !element.hidden) &&
           (query.name.empty() || element.name == query.name) &&
           (query.level == 0 || query.level == heading_level(element));
  }
  if (query.by == "LabelText") return has(element.labels, query.text);
  return query.by == "Text" ? element.text == query.text
                            : element.attribute(kAttributeOfQuery.at(query.by)) == query.text;
}

bool fits(const QueryMatches& sightings, const std::function<bool(const QueryMatch&, int)>& takes) {
  return std::ranges::all_of(sightings, [&](const QueryMatch& sighting) {
    Places taken;
    for (int place = 0; place < std::ssize(sighting.scene->elements); ++place) {
      if (takes(sighting, place) && lies_below(*sighting.scene, place, sighting.scope)) taken.push_back(place);
    }
    return taken == sighting.found;
  });
}

const Element* exemplar_of(const QueryMatches& sightings) {
  const auto some = std::ranges::find_if(sightings, [](const QueryMatch& sighting) { return !sighting.found.empty(); });
  return some != sightings.end() ? &some->first() : nullptr;
}

std::vector<Query> candidates_for(const Element& element, const TextTest& may_use) {
  const auto is_usable = [&](const std::string& text) {
    return !text.empty() && text.size() <= kLongestText && may_use(text);
  };
  std::vector<Query> queries;
  for (const auto& role : element.roles) {
    if (js::is_one_of(role, {"presentation", "none", "document"})) continue;
    const Query query{.by = "Role", .text = role, .hidden = element.hidden};
    queries.push_back(query);
    if (is_usable(element.name)) queries.push_back({"Role", role, element.name, 0, element.hidden});
    if (role == "heading" && heading_level(element) > 0)
      queries.push_back({"Role", role, "", heading_level(element), element.hidden});
  }
  for (const auto& label : element.labels) {
    if (is_usable(label)) queries.push_back({"LabelText", label});
  }
  if (is_usable(element.text)) queries.push_back({"Text", element.text});
  for (const auto& [by, attribute] : kAttributeOfQuery) {
    const std::string value = element.attribute(attribute).value_or("");
    if (by == "TestId" ? !value.empty() : is_usable(value)) queries.push_back({by, value});
  }
  return queries;
}

}  // namespace

Places elements_of(const std::vector<TreeNode>& nodes) {
  std::set<int> places;
  for (const auto& node : nodes) places.insert(node.elements.begin(), node.elements.end());
  return {places.begin(), places.end()};
}

bool lies_below(const DomSnapshot& scene, int element, int scope) {
  int above = scene.elements.at(element).parent;
  while (above > scope) above = scene.elements.at(above).parent;
  return above == scope;
}

std::string Query::spelled(const std::string& owner, Shape shape, bool may_be_empty, char quote) const {
  const std::string_view all = shape == Shape::list ? "All" : "";
  if (by.empty()) return fmt::format("{}.querySelector{}({})", owner, all, js::quoted(text, quote));
  Strings options;
  if (!name.empty()) options.push_back("name: " + js::quoted(name, quote));
  if (level > 0) options.push_back(fmt::format("level: {}", level));
  if (hidden) options.emplace_back("hidden: true");
  return fmt::format("{}.{}{}By{}({}{})", owner, may_be_empty ? "query" : "get", all, by, js::quoted(text, quote),
                     options.empty() ? "" : ", { " + join(options, ", ") + " }");
}

std::optional<Query> query_as_a_user(const QueryMatches& sightings, const TextTest& may_use) {
  std::vector<Query> queries;
  if (const Element* exemplar = exemplar_of(sightings)) {
    queries = candidates_for(*exemplar, may_use);
  } else if (const Use* use = sightings.empty() ? nullptr : sightings.front().use;
             use != nullptr && use->is_css && kRoleOfTag.contains(use->given.front().text)) {
    queries = {{"Role", kRoleOfTag.at(use->given.front().text)}};
  }
  for (const auto& query : queries) {
    if (fits(sightings,
             [&](const QueryMatch& sighting, int place) { return matches(query, sighting.scene->elements[place]); }))
      return query;
  }
  return {};
}

std::optional<Query> query_by_selector(const QueryMatches& sightings, const std::string& given,
                                       const Strings& attributes) {
  const auto as_recorded = [](const QueryMatch& sighting, int place) {
    return sighting.use != nullptr && std::ranges::binary_search(sighting.use->matching, place);
  };
  if (!given.empty() && fits(sightings, as_recorded)) return Query{.text = given};
  const Element* exemplar = exemplar_of(sightings);
  if (exemplar == nullptr) return {};

  using Test = std::function<bool(const Element&)>;
  std::vector<std::pair<std::string, Test>> parts;
  for (const auto& name : attributes) {
    const auto value = exemplar->attribute(name);
    if (value)
      parts.emplace_back(fmt::format("[{}={}]", name, js::quoted(*value, '"')),
                         [=](const Element& one) { return one.attribute(name) == value; });
  }
  for (const auto& name : exemplar->classes()) {
    if (Regex(R"([A-Za-z_][\w-]*)").matches(name))
      parts.emplace_back("." + name, [=](const Element& one) { return has(one.classes(), name); });
  }
  parts.emplace_back("", [](const Element& /*any*/) { return true; });
  for (const bool with_tag : {false, true}) {
    for (const auto& [selector, test] : parts) {
      const auto takes = [&, &passes = test](const QueryMatch& sighting, int place) {
        const Element& element = sighting.scene->elements[place];
        return passes(element) && (!with_tag || element.tag == exemplar->tag);
      };
      if ((with_tag || !selector.empty()) && fits(sightings, takes))
        return Query{.text = (with_tag ? exemplar->tag : "") + selector};
    }
  }
  return {};
}

}  // namespace regreen::enzyme
