#include "recipes/speedup/rules/rewrite.h"

#include <algorithm>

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

Edits edits_for(const Entry& entry, const Plan& plan) {
  const Part& part = *entry.part;
  const Span method = part.call.field("method").span();
  if (!entry.is_shared) return {{method, plan.eager.contains(&part) ? "let!" : std::string(part.method())}};
  const Node arguments = part.call.field("arguments");
  if (part.role == Role::hook) return {{{method.begin, arguments ? arguments.span().end : method.end}, "before_all"}};
  Edits edits = {{method, "let_it_be"}};
  const std::size_t after_name = arguments_of(part.call).front().span().end;
  if (entry.modifier != Refresh::none)
    edits.push_back(
        {{after_name, after_name}, entry.modifier == Refresh::reload ? ", reload: true" : ", refind: true"});
  // Drop padding that aligned the block with its neighbours, since the call's length has changed.
  if (part.block().line() == part.call.line())
    edits.push_back({{arguments.span().end, part.block().span().begin}, " "});
  return edits;
}

// Rewrites one group.
class GroupWriter {
 public:
  GroupWriter(const Source& source, const SetupIndex& setup_index, const Plan& plan, const Part& group, Edits& edits)
      : source_(source),
        setup_index_(setup_index),
        plan_(plan),
        group_(group),
        entries_(plan.groups.at(&group)),
        edits_(edits) {}

  // Shared set-up runs in the order of the text, so each entry goes after those that it is built from.
  void write() {
    std::vector<const Entry*> own, added;
    for (const auto& [key, entry] : entries_) (is_in_place(entry) ? own : added).push_back(&entry);
    for (auto* list : {&own, &added}) std::ranges::sort(*list, {}, [](const Entry* entry) { return entry->part; });

    std::string first, last;
    for (const Entry* entry : added) first += depends_on_existing_let(*entry) ? "" : with_needs(*entry);
    std::size_t end_of_own = 0;
    for (const Entry* entry : own) {
      if (!written_.insert(entry).second) continue;
      const Span lines = lines_with_comments(source_, *entry->part);
      const std::string needs = needs_of(*entry);
      edits_.push_back(
          {lines, needs + (needs.empty() || entry->part->role == Role::let ? "" : "\n") + lines_for(*entry)});
      end_of_own = lines.end;
    }
    for (const Entry* entry : added) last += with_needs(*entry);
    if (end_of_own == 0) first += std::exchange(last, "");
    if (!last.empty()) edits_.push_back({{end_of_own, end_of_own}, last});
    if (!first.empty()) insert_first(first);
  }

 private:
  bool is_in_place(const Entry& entry) const { return entry.part->group == &group_; }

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
    if (is_in_place(entry)) edits_.push_back({lines_with_comments(source_, *entry.part), ""});
    const std::string needs = needs_of(entry);
    return needs + lines_for(entry);
  }

  std::string lines_for(const Entry& entry) const {
    const bool has_moved = is_in_place(entry) || (entry.is_shared && plan_.merged.contains(entry.part));
    const Span lines =
        has_moved ? lines_with_comments(source_, *entry.part) : whole_lines(source_.text(), entry.part->call.span());
    Edits edits = edits_for(entry, plan_);
    for (auto& [span, text] : edits) span = {span.begin - lines.begin, span.end - lines.begin};
    const std::string text = apply_edits(source_.text(lines), edits);
    const Span first = whole_lines(source_.text(), group_.statements().front().span());
    return is_in_place(entry) ? text : reindent(text, indentation_of(text), indentation_of(source_.text(first)));
  }

  void insert_first(const std::string& text) {
    // Insert after any existing let_it_be, which the new lines may depend on.
    Node after;
    for (const auto& statement : group_.statements()) {
      if (statement.field("method").text().starts_with("let_it_be")) after = statement;
    }
    const Span head = {group_.call.span().begin, group_.block().span().begin + 1};
    const std::size_t at = whole_lines(source_.text(), after ? after.span() : head).end;
    const std::string_view next = trim(source_.text(whole_lines(source_.text(), {at, at + 1})));
    edits_.push_back({{at, at}, text + (after || next.empty() || next.starts_with("let") ? "" : "\n")});
  }

  const Source& source_;
  const SetupIndex& setup_index_;
  const Plan& plan_;
  const Part& group_;
  const Entries& entries_;
  Edits& edits_;
  std::set<const Entry*> written_;
};

Edit add_require(const Spec& spec) {
  const std::string& text = spec.source().text();
  const std::vector<Node> others = spec.requires_before_groups();
  const char quote = !others.empty() && others.back().text().ends_with('\'') ? '\'' : '"';
  const std::string line = fmt::format("require {0}test_prof/recipes/rspec/let_it_be{0}\n", quote);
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
  if (!original.trace.has_let_it_be) edits.push_back(add_require(spec));
  for (const auto& [group, entries] : plan.groups) GroupWriter(spec.source(), setup_index, plan, *group, edits).write();
  for (const Part* part : plan.merged) edits.push_back({lines_with_comments(spec.source(), *part), ""});
  for (const Part* part : plan.eager) {
    const auto group = plan.groups.find(part->group);
    if (!plan.merged.contains(part) && (group == plan.groups.end() || !group->second.contains(part->name)))
      edits.push_back({part->call.field("method").span(), "let!"});
  }
  // At the same offset, an insertion comes before a replacement.
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return std::pair(edit.span.begin, edit.span.end); });
  close_gaps(spec.source().text(), edits);
  return apply_edits(spec.source().text(), edits);
}

}  // namespace regreen::speedup
