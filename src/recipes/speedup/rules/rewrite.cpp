#include "recipes/speedup/rules/rewrite.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::speedup {
namespace {

Span lines_with_comments(const Source& source, const Part& part) {
  Span lines = whole_lines(source.text(), part.call.span());
  while (lines.begin > 0) {
    const Span above = whole_lines(source.text(), {lines.begin - 1, lines.begin - 1});
    if (!trim(source.text(above)).starts_with('#')) break;
    lines.begin = above.begin;
  }
  return lines;
}

// Extends a deletion over the blank line after it, unless that line still separates two statements. `edits` must be
// sorted.
void close_gaps(std::string_view text, Edits& edits) {
  std::size_t start = 0;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    Span& span = edits[i].span;
    if (i == 0 || edits[i - 1].span.end != span.begin || !edits[i - 1].text.empty()) start = span.begin;
    const bool follows_new_lines = i > 0 && edits[i - 1].span.end == start && !edits[i - 1].text.empty();
    if (!edits[i].text.empty() || follows_new_lines || start == 0 || !text.substr(span.end).starts_with('\n')) continue;
    const Span above = whole_lines(text, {start - 1, start - 1});
    const std::string_view line = trim(text.substr(above.begin, above.size()));
    if (line.empty() || line.ends_with(" do")) ++span.end;
  }
}

std::string name_of(Refresh modifier) { return modifier == Refresh::reload ? "reload" : "refind"; }

// The project's default modifier stays if it will do. Otherwise it is turned off, since two modifiers query twice.
std::string options_for(const Entry& entry) {
  if (entry.modifier <= entry.by_default && entry.by_default <= entry.strongest) return "";
  return (entry.modifier != Refresh::none ? ", " + name_of(entry.modifier) + ": true" : "") +
         (entry.by_default != Refresh::none ? ", " + name_of(entry.by_default) + ": false" : "");
}

Edits edits_for(const Entry& entry, const Plan& plan) {
  const Part& part = *entry.part;
  const Span method = part.call.field("method").span();
  if (!entry.is_shared)
    return {{method, std::string(part.method()) + (plan.eager.contains(&part) && !part.is_eager() ? "!" : "")}};
  const Node arguments = part.call.field("arguments");
  const Span head = {method.begin, arguments ? arguments.span().end : method.end};
  if (part.role == Role::hook) return {{head, "before_all"}};
  const std::string name = arguments ? std::string(arguments_of(part.call).front().text()) : ":subject";
  Edits edits = {{head, fmt::format("let_it_be({}{})", name, options_for(entry))}};
  append(edits, edits_to_inline(part, entry.literals));
  // Drop padding that aligned the block with its neighbours, since the call's length has changed.
  if (part.block().line() == part.call.line()) edits.push_back({{head.end, part.block().span().begin}, " "});
  return edits;
}

bool starts_with_call_of(const Node& statement, std::string_view prefix) {
  return statement.field("method").text().starts_with(prefix);
}

std::string code_for(const Entry& entry, const Plan& plan, Span lines) {
  Edits edits = edits_for(entry, plan);
  for (auto& [span, text] : edits) span = {span.begin - lines.begin, span.end - lines.begin};
  return apply_edits(entry.part->source->text(lines), edits);
}

// Puts an example in a group of its own, with the lets that it cannot share.
Edit nest(const Part& example, const Plan& plan, char quote) {
  const Source& source = *example.source;
  const Span lines = lines_with_comments(source, example);
  const std::string outer(indentation_of(source.text(lines)));
  std::vector<const Entry*> entries;
  for (const auto& [name, entry] : plan.groups.at(&example)) entries.push_back(&entry);
  std::ranges::sort(entries, {},
                    [](const Entry* entry) { return std::pair(!entry->part->is_subject(), entry->setup); });
  std::string lets;
  for (const Entry* entry : entries) {
    const std::string text = code_for(*entry, plan, whole_lines(entry->part->source->text(), entry->part->call.span()));
    lets += reindent(text, indentation_of(text), outer + "  ") +
            (entry->part->is_subject() && entry != entries.back() ? "\n" : "");
  }
  const std::string what = entries.size() == 1 ? entries.front()->part->name : "records";
  return {lines, fmt::format("{0}context {1}with its own {2}{1} do\n{3}\n{4}{0}end\n", outer, quote, what, lets,
                             reindent(source.text(lines), outer, outer + "  "))};
}

// Rewrites one group.
class GroupWriter {
 public:
  GroupWriter(const Source& source, const SetupIndex& setup_index, const Plan& plan, const Part& group, Edits& edits)
      : source_(source),
        setup_index_(setup_index),
        plan_(plan),
        group_(group),
        entries_(plan.groups.contains(&group) ? plan.groups.at(&group) : Entries()),
        edits_(edits) {}

  // Shared set-up runs in the order of the text, so each entry goes after those that it is built from.
  void write() {
    std::vector<const Entry*> own, added;
    for (const auto& [key, entry] : entries_) (is_in_place(entry) ? own : added).push_back(&entry);
    for (auto* list : {&own, &added}) std::ranges::sort(*list, {}, [](const Entry* entry) { return entry->part; });

    std::string first, last;
    for (const Entry* entry : added) first += subject_for(*entry);
    for (const Entry* entry : added) first += depends_on_existing_let(*entry) ? "" : with_needs(*entry);
    std::size_t end_of_own = 0;
    for (const Entry* entry : own) {
      if (!written_.insert(entry).second) continue;
      const Span lines = lines_with_comments(source_, *entry->part);
      const std::string needs = needs_of(*entry);
      edits_.push_back({lines, subject_for(*entry) + needs +
                                   (needs.empty() || entry->part->role == Role::let ? "" : "\n") + lines_for(*entry)});
      end_of_own = lines.end;
    }
    for (const Entry* entry : added) last += with_needs(*entry);
    if (end_of_own == 0) first += std::exchange(last, "");
    if (!last.empty()) edits_.push_back({{end_of_own, end_of_own}, last});
    insert_first(first);
  }

 private:
  bool is_in_place(const Entry& entry) const { return entry.part->group == &group_; }

  std::string indentation() const {
    return std::string(indentation_of(source_.text(whole_lines(source_.text(), group_.statements().front().span()))));
  }

  // let_it_be cannot name a subject.
  std::string subject_for(const Entry& entry) const {
    const bool is_named_subject = entry.is_shared && entry.part->is_subject() && entry.part->name != "subject";
    return is_named_subject ? fmt::format("{}subject {{ {} }}\n\n", indentation(), entry.part->name) : "";
  }

  // A default is set for each example, and not once by create_default, so that each example gets the record afresh.
  // Gives the lets, and the hooks.
  std::pair<std::string, std::string> lines_for_defaults() const {
    const char* receiver = Regex(R"((?m)(^|[^.\w])create\()").search(source_.text()) ? "" : "FactoryBot.";
    std::string lets, hooks;
    for (const auto& factory : plan_.defaults.contains(&group_) ? plan_.defaults.at(&group_) : Strings()) {
      const std::string name = default_name(factory);
      lets +=
          fmt::format("{}let_it_be(:{}, refind: true) {{ {}create(:{}) }}\n", indentation(), name, receiver, factory);
      hooks += fmt::format("{}before {{ FactoryBot.set_factory_default(:{}, {}) }}\n", indentation(), factory, name);
    }
    return {lets, hooks};
  }

  std::vector<const Entry*> entries_needed_by(const Entry& entry) const {
    std::vector<const Entry*> needed;
    for (const int need : entry.is_shared ? setup_index_.setups()[entry.setup].needs : std::vector<int>()) {
      if (const auto found = entries_.find(setup_index_.setups()[need].name); found != entries_.end())
        needed.push_back(&found->second);
    }
    return needed;
  }

  // Whether the entry depends on a let that is already declared in this group, including an existing let_it_be.
  bool depends_on_existing_let(const Entry& entry) const {
    const auto is_shared_here = [&](int need) {
      const Setup& setup = setup_index_.setups()[need];
      return setup.is_shared && setup.part != nullptr && setup.part->group == &group_;
    };
    return (entry.is_shared && std::ranges::any_of(setup_index_.setups()[entry.setup].needs, is_shared_here)) ||
           std::ranges::any_of(entries_needed_by(entry), [&](const Entry* needed) {
             return is_in_place(*needed) || depends_on_existing_let(*needed);
           });
  }

  std::string needs_of(const Entry& entry) {
    std::string text;
    for (const Entry* needed : entries_needed_by(entry)) text += with_needs(*needed);
    return text;
  }

  std::string with_needs(const Entry& entry) {
    if (!written_.insert(&entry).second) return "";
    if (is_in_place(entry)) edits_.push_back({lines_with_comments(source_, *entry.part), subject_for(entry)});
    const std::string needs = needs_of(entry);
    return needs + lines_for(entry);
  }

  std::string lines_for(const Entry& entry) const {
    const Source& source = *entry.part->source;
    const bool has_moved = is_in_place(entry) || (entry.is_shared && plan_.merged.contains(entry.part));
    const Span lines =
        has_moved ? lines_with_comments(source, *entry.part) : whole_lines(source.text(), entry.part->call.span());
    const std::string text = code_for(entry, plan_, lines);
    return is_in_place(entry) ? text : reindent(text, indentation_of(text), indentation());
  }

  // The statement that new lets must follow: a let_it_be that they may read, a shared context that they override, or a
  // subject that leads the group.
  Node statement_ahead_of_new_lets() const {
    Node after;
    for (const auto& statement : group_.statements()) {
      const bool is_edited =
          std::ranges::any_of(entries_, [&](const auto& entry) { return entry.second.part->call == statement; });
      const bool leads =
          statement == group_.statements().front() && starts_with_call_of(statement, "subject") && !is_edited;
      if (leads || starts_with_call_of(statement, "let_it_be") || starts_with_call_of(statement, "include_"))
        after = statement;
    }
    return after;
  }

  void insert_first(const std::string& lets) {
    const auto [default_lets, default_hooks] = lines_for_defaults();
    const std::string text = default_lets + lets + (default_hooks.empty() ? "" : "\n" + default_hooks);
    if (text.empty()) return;
    const Node after = statement_ahead_of_new_lets();
    const Span head = {group_.call.span().begin, group_.block().span().begin + 1};
    std::size_t at = whole_lines(source_.text(), after ? after.span() : head).end;
    const auto line_at_insertion = [&] { return trim(source_.text(whole_lines(source_.text(), {at, at + 1}))); };
    const bool starts_paragraph = after && !starts_with_call_of(after, "let_it_be");
    const bool has_blank_line = starts_paragraph && line_at_insertion().empty();
    if (has_blank_line) at = whole_lines(source_.text(), {at, at + 1}).end;
    const std::string_view next = line_at_insertion();
    const bool ends_paragraph = !next.empty() && (!next.starts_with("let") || !default_hooks.empty());
    edits_.push_back(
        {{at, at}, (starts_paragraph && !has_blank_line ? "\n" : "") + text + (ends_paragraph ? "\n" : "")});
  }

  const Source& source_;
  const SetupIndex& setup_index_;
  const Plan& plan_;
  const Part& group_;
  Entries entries_;
  Edits& edits_;
  std::set<const Entry*> written_;
};

char quote_of(const Spec& spec) {
  const auto& literals = spec.source().literals();
  const auto first = std::ranges::find_if(literals, &Literal::is_string);
  return first != literals.end() && spec.source().text(first->span).starts_with('\'') ? '\'' : '"';
}

Edit add_requires(const Spec& spec, const Strings& recipes) {
  const std::string& text = spec.source().text();
  const std::vector<Node> others = spec.requires_before_groups();
  std::string line;
  for (const auto& recipe : recipes)
    line += fmt::format("require {0}test_prof/recipes/rspec/{1}{0}\n", quote_of(spec), recipe);
  // TestProf defines its modifiers only if ActiveRecord is already loaded, so this goes after the other requires.
  if (others.empty()) {
    const std::size_t at = lines_with_comments(spec.source(), spec.parts().front()).begin;
    return {{at, at}, line + "\n"};
  }
  const std::size_t at = whole_lines(text, others.back().span()).end;
  return {{at, at}, line};
}

}  // namespace

std::string rewrite(const SpecRun& original, const SetupIndex& setup_index, const Plan& plan) {
  const Spec& spec = original.spec_files->target();
  Edits edits;
  Strings recipes;
  if (plan.groups.size() + plan.defaults.size() > 0 && !original.trace.has_let_it_be) recipes.emplace_back("let_it_be");
  // This comes second, since it does not load TestProf itself.
  if (!plan.defaults.empty() && !original.trace.has_factory_default) recipes.emplace_back("factory_default");
  if (!recipes.empty()) edits.push_back(add_requires(spec, recipes));
  for (const auto& group : spec.parts()) {
    if (group.role == Role::example && plan.groups.contains(&group))
      edits.push_back(nest(group, plan, quote_of(spec)));
    else if (plan.groups.contains(&group) || plan.defaults.contains(&group))
      GroupWriter(spec.source(), setup_index, plan, group, edits).write();
  }
  for (const Part* part : plan.stubbed)
    edits.push_back({part->statements().front().field("method").span(), "build_stubbed"});
  for (const Part* part : plan.merged) edits.push_back({lines_with_comments(spec.source(), *part), ""});
  for (const Part* part : plan.eager) {
    const auto group = plan.groups.find(part->group);
    if (!plan.merged.contains(part) && (group == plan.groups.end() || !group->second.contains(part->name)))
      edits.push_back({part->call.field("method").span(), part->is_subject() ? "subject!" : "let!"});
  }
  // At the same offset, an insertion comes before a replacement.
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return std::pair(edit.span.begin, edit.span.end); });
  close_gaps(spec.source().text(), edits);
  return apply_edits(spec.source().text(), edits);
}

}  // namespace regreen::speedup
