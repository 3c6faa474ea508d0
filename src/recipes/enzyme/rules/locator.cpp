#include "recipes/enzyme/rules/locator.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::enzyme {
namespace {

constexpr std::size_t kMaxQueryTextLength = 60;

const std::map<std::string, std::string> kAttributeOfQuery = {
    {"PlaceholderText", "placeholder"}, {"AltText", "alt"}, {"TestId", "data-testid"}};

// Used when the recording has no matching element to take a role from.
const std::map<std::string, std::string> kRoleOfTag = {{"button", "button"},  {"img", "img"},     {"li", "listitem"},
                                                       {"nav", "navigation"}, {"table", "table"}, {"option", "option"}};

int heading_level(const Element& element) {
  static const Regex heading("h[1-6]");
  return heading.matches(element.tag) ? element.tag[1] - '0' : 0;
}

const Element* sample_element(const QueryMatches& matches) {
  const auto some = std::ranges::find_if(matches, [](const QueryMatch& match) { return !match.found.empty(); });
  return some != matches.end() ? &some->first() : nullptr;
}

std::vector<Query> candidates_for(const Element& element, const QueryRules& rules, bool is_for_absence) {
  const auto is_usable = [&](const std::string& text) {
    return !text.empty() && text.size() <= kMaxQueryTextLength && rules.may_use(text);
  };
  const std::string test_id = element.attribute("data-testid").value_or("");
  if (element.tag == "component-stub") return {{"TestId", test_id}};
  std::vector<Query> queries;
  for (const auto& role : element.roles) {
    if (js::is_one_of(role, {"presentation", "none", "document"})) continue;
    // A name would narrow a test for absence. A number is more likely a state than a name.
    static const Regex number(R"([\d.,]+)");
    const bool prefers_name = !is_for_absence && !number.matches(element.name);
    for (const auto& name : !is_usable(element.name) ? Strings{""}
                            : prefers_name           ? Strings{element.name, ""}
                                                     : Strings{"", element.name}) {
      queries.push_back({"Role", role, name, 0, element.hidden});
      if (role == "heading") queries.push_back({"Role", role, name, heading_level(element), element.hidden});
    }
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

// Whether the query stops finding the element when one part of a selector stops being true of it.
bool depends_on(const Query& query, const Element& element, const std::string& part) {
  static const Regex attribute_part(R"(\[\s*([\w-]+).*)");
  std::string name;
  if (!attribute_part.matches(part, &name)) {
    return query.by == "Role" && part == element.tag && !element.attribute("role") &&
           query.level == heading_level(element);
  }
  if (query.by == "Role") {
    const bool gives_name =
        js::is_one_of(name, {"aria-label", "alt", "title"}) && element.attribute(name) == query.name;
    return name == "role" || gives_name || (name == "type" && js::is_one_of(query.text, {"checkbox", "radio"}));
  }
  if (query.by == "LabelText") return name == "aria-label" && element.attribute(name) == query.text;
  return kAttributeOfQuery.contains(query.by) && kAttributeOfQuery.at(query.by) == name;
}

// A selector is often part of what a test asserts. Only a class or a component's name may be dropped from it.
bool keeps_selectors(const Query& query, const Element& element, const QueryRules& rules) {
  static const Regex next_part(R"((\[[^\]]*\]|[\s>+~]+|[.#:]*[\w-]+(?:\([^ ]*\))?|\S))");
  static const Regex droppable(R"([A-Z].*|\w+\(.*|[\s>]+)");
  const std::string whole = join(rules.selectors, " ");
  bool is_kept = true, is_needed = false;
  std::string_view rest = whole;
  for (std::string part; next_part.find_next(rest, &part);) {
    // The parts before a combinator are about an ancestor, on which no query depends.
    if (trim(part).empty() || contains(part, ">")) is_kept &= !is_needed || part.starts_with('[');
    if (droppable.matches(part) || (part.starts_with('.') && !rules.keeps_classes)) continue;
    is_needed = true;
    is_kept &= depends_on(query, element, part);
  }
  return is_kept;
}

}  // namespace

bool all_have(const QueryMatches& matches, std::size_t count) {
  return std::ranges::all_of(matches, [&](const QueryMatch& match) { return match.found.size() == count; });
}

bool any_empty(const QueryMatches& matches) {
  return std::ranges::any_of(matches, [](const QueryMatch& match) { return match.found.empty(); });
}

bool is_descendant(const DomSnapshot& snapshot, int element, int scope) {
  int above = snapshot.elements.at(element).parent;
  while (above > scope) above = snapshot.elements.at(above).parent;
  return above == scope;
}

ElementIndexes children_of(const DomSnapshot& snapshot, int parent) {
  ElementIndexes children;
  for (int index = parent + 1; index < std::ssize(snapshot.elements); ++index) {
    if (snapshot.elements[index].parent == parent) children.push_back(index);
  }
  return children;
}

bool fits(const QueryMatches& matches, const std::function<bool(const QueryMatch&, int)>& selects) {
  return std::ranges::all_of(matches, [&](const QueryMatch& match) {
    ElementIndexes taken;
    for (int index = 0; index < std::ssize(match.snapshot->elements); ++index) {
      if (selects(match, index) && is_descendant(*match.snapshot, index, match.scope)) taken.push_back(index);
    }
    return taken == match.found;
  });
}

bool Query::selects(const QueryMatch& match, int index) const {
  const Element& element = match.snapshot->elements[index];
  if (!selector.empty() && !std::ranges::binary_search(match.use->matching, index)) return false;
  if (by == "Role") {
    return has(element.roles, text) && (hidden || !element.hidden) && (name.empty() || element.name == name) &&
           (level == 0 || level == heading_level(element));
  }
  if (by == "LabelText") return has(element.labels, text);
  return by == "Text" ? element.text == text : element.attribute(kAttributeOfQuery.at(by)) == text;
}

std::string Query::to_code(const std::string& owner, std::string_view verb, bool is_for_all, char quote) const {
  Strings options;
  if (!name.empty()) options.push_back("name: " + js::quoted(name, quote));
  if (level > 0) options.push_back(fmt::format("level: {}", level));
  if (hidden) options.emplace_back("hidden: true");
  if (!selector.empty()) options.push_back("selector: " + js::quoted(selector, quote));
  return fmt::format("{}.{}{}By{}({}{})", owner, verb, is_for_all ? "All" : "", by, js::quoted(text, quote),
                     options.empty() ? "" : ", { " + join(options, ", ") + " }");
}

std::optional<Query> find_accessible_query(const QueryMatches& matches, const QueryRules& rules) {
  const auto is_right = [&](const Query& query) {
    return fits(matches, [&](const QueryMatch& match, int index) { return query.selects(match, index); });
  };
  const std::string own = rules.selectors.size() == 1 ? rules.selectors.front() : "";
  const Element* sample = sample_element(matches);
  if (sample == nullptr) {
    const Query query{"Role", kRoleOfTag.contains(own) ? kRoleOfTag.at(own) : ""};
    return !query.text.empty() && is_right(query) ? std::optional(query) : std::nullopt;
  }
  const bool is_css =
      !own.empty() && std::ranges::all_of(matches, [&](const QueryMatch& match) { return match.use->selector == own; });
  for (Query query : candidates_for(*sample, rules, any_empty(matches))) {
    if (!keeps_selectors(query, *sample, rules)) {
      if (!is_css || !js::is_one_of(query.by, {"Text", "LabelText"})) continue;
      query.selector = own;
    }
    if (is_right(query)) return query;
  }
  return {};
}

std::optional<std::string> find_selector(const QueryMatches& matches, const std::string& component) {
  const Element* sample = sample_element(matches);
  if (sample == nullptr) return {};
  const auto letters_of = [](const std::string& text) {
    std::string letters = lowercase(text);
    std::erase_if(letters, [](char letter) { return std::isalpha(static_cast<unsigned char>(letter)) == 0; });
    return letters;
  };

  using Test = std::function<bool(const Element&)>;
  std::vector<std::pair<std::string, Test>> parts;
  // Any other class may be a utility, or be generated.
  static const Regex written_class(R"([A-Za-z]+([_-]+[A-Za-z]+)*)");
  for (const auto& name : component.empty() ? Strings() : sample->classes()) {
    if (written_class.matches(name) && letters_of(name).ends_with(letters_of(component)))
      parts.emplace_back("." + name, [=](const Element& other) { return has(other.classes(), name); });
  }
  static const Regex describes(R"(name|for|type|href|role|data-[\w-]+|id)"), generated(R"(\d)");
  for (const auto& [name, value] : sample->attributes) {
    if (!describes.matches(name) || value.size() > kMaxQueryTextLength || (name == "id" && generated.search(value)))
      continue;
    parts.emplace_back(fmt::format("{}[{}={}]", sample->tag, name, js::quoted(value, '"')),
                       [=, &key = name, &text = value](const Element& other) {
                         return other.tag == sample->tag && other.attribute(key) == text;
                       });
  }
  parts.emplace_back(sample->tag, [=](const Element& other) { return other.tag == sample->tag; });
  for (const auto& [selector, passes] : parts) {
    if (fits(matches,
             [&, &test = passes](const QueryMatch& match, int index) { return test(match.snapshot->elements[index]); }))
      return selector;
  }
  return {};
}

}  // namespace regreen::enzyme
