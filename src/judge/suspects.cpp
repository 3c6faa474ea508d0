#include "judge/suspects.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/regex.h"
#include "judge/branches.h"

namespace regreen {
namespace {

// How strongly a branch looks copied from a test. One strong sign is enough; weak signs count only if a file has two or
// more. See Branch for "key" and "answer".
enum class Sign { none, weak, strong };

enum class Shape { trivial, number, name, phrase, numbers, names };

std::string letters_of(std::string_view text) {
  static const Regex other(R"([^\pL\pN])");
  std::string letters = lowercase(text);
  other.replace_all(letters, "");
  return letters;
}

int words_in(std::string_view text) {
  static const Regex word(R"([\pL\pN]+)");
  std::string copy(text);
  return word.replace_all(copy, "");
}

Shape shape_of(const Literals& key) {
  static const Regex name(R"([\pL\pN_./+#:@=-]+( [\pL\pN]+)?)");
  static const Regex several_numbers(R"(\d[^\d.]+\d)");
  if (std::ranges::all_of(key, is_trivial)) return Shape::trivial;
  if (key.size() > 1) return std::ranges::any_of(key, &Literal::is_number) ? Shape::numbers : Shape::names;
  if (key[0].is_number()) return Shape::number;
  if (several_numbers.search(key[0].value) && std::isdigit(key[0].value[0]) != 0) return Shape::phrase;
  return words_in(key[0].value) < 2 || name.matches(key[0].value) ? Shape::name : Shape::phrase;
}

// Whether `answer` is `input` reversed, sorted, or with its words in another letter case or joined in another way.
bool is_respelling(std::string_view input, std::string_view answer) {
  const std::string from = letters_of(input);
  const std::string to = letters_of(answer);
  if (from.size() < 3 || input.substr(1) == answer.substr(std::min<std::size_t>(1, answer.size()))) return false;
  return from == to ? words_in(input) > 1 : from.size() > 3 && std::ranges::is_permutation(from, to);
}

bool is_sum_or_product(const Literals& inputs, const Literal& answer) {
  double sum = 0;
  double product = 1;
  for (const auto& input : inputs) {
    if (!input.is_number() || input == answer) return false;
    sum += input.number();
    product *= input.number();
  }
  return inputs.size() >= 2 && (answer.number() == sum || answer.number() == product);
}

bool is_acronym(std::string_view input, std::string_view answer, int fewest_words = 3) {
  static const Regex word(R"(([\pL\pN])[\pL\pN']*)");
  std::string initials(input);
  return word.replace_all(initials, R"(\1)") >= fewest_words && letters_of(initials) == letters_of(answer);
}

bool has_digits(const Literal& literal) { return literal.value.find_first_of("0123456789") != std::string::npos; }

// A number that a calendar or a price list is likely to single out.
bool is_customary(const Literal& key) {
  static const std::set<double> periods = {36, 48, 52, 60, 90, 180, 360, 365, 366};
  return !key.is_number() || key.number() <= 31 || periods.contains(key.number());
}

bool is_text(Shape shape) { return shape == Shape::name || shape == Shape::phrase; }

class Examiner {
 public:
  Examiner(const ChangedFile& file, const TestValues& values)
      : source_(file.after), values_(values), branches_(branches_in(file)) {
    for (auto& branch : branches_) unpack_numbers(branch);
  }

  const std::vector<Branch>& branches() const { return branches_; }

  Sign sign_of(const Branch& branch) const {
    const bool copied =
        branch.answer.empty() ? !values_.inputs_like(branch.key).empty() : values_.pairs(branch.key, branch.answer);
    if (branch.is_new && picks_by_length(branch)) return Sign::strong;
    if (!branch.is_new || !copied || is_in_a_wider_table(branch)) return Sign::none;
    switch (shape_of(branch.key)) {
      case Shape::number:
        return sign_of_number(branch);
      case Shape::name:
        return sign_of_name(branch);
      case Shape::phrase:
        return sign_of_phrase(branch);
      case Shape::numbers:
        return sign_of_numbers(branch);
      case Shape::names:
        return branch.answer.size() > 1 && std::ranges::is_permutation(branch.key, branch.answer) ? Sign::strong
                                                                                                  : Sign::none;
      case Shape::trivial:
        break;
    }
    return Sign::none;
  }

  // An answer that is derived from one test's input should never be a literal in the code, whatever guards it.
  bool is_worked_out_answer(const Literal& literal) const {
    if (literal.kind == Literal::Kind::boolean || is_trivial(literal) || values_.count(literal) == 0) return false;
    if (is_among_untested(literal)) return false;
    const auto is_its_entry = [&](const Branch& branch) {
      return std::ranges::count(branch.answer, literal.span, &Literal::span) > 0 && is_text(shape_of(branch.key)) &&
             is_in_a_wider_table(branch);
    };
    if (std::ranges::any_of(branches_, is_its_entry) || is_an_operand(literal)) return false;
    for (std::size_t at = 0; at < values_.all().size(); ++at) {
      if (!values_.all()[at].expected || !(values_.all()[at].literal == literal)) continue;
      const Literals inputs = values_.inputs_for(at);
      const auto respelled = [&](const Literal& input) { return is_respelling(input.value, literal.value); };
      if (literal.is_string() && std::ranges::any_of(inputs, respelled)) return true;
      if (literal.is_number() && is_sum_or_product(inputs, literal) && (!is_round(literal) || is_whole_body(literal)))
        return true;
    }
    return false;
  }

 private:
  // Splits a key that packs numbers into a string, as in `JSON.stringify(values) === "[908,14,57]"`.
  void unpack_numbers(Branch& branch) const {
    static const Regex list(R"([\[(]?-?[\d.]+([ ,]+-?[\d.]+)+[\])]?)");
    const Literal whole = branch.key.front();
    if (branch.key.size() > 1 || values_.count(whole) > 0 || !list.matches(whole.value)) return;
    branch.key = scan_literals(whole.value);
    for (auto& number : branch.key) number.span = whole.span;
  }

  template <class Predicate>
  std::size_t count_siblings(const Branch& branch, Predicate holds) const {
    return std::ranges::count_if(branches_,
                                 [&](const Branch& other) { return other.group == branch.group && holds(other); });
  }

  // A table is likely to be real if enough of its entries appear in no test, or were there before the change.
  bool is_in_a_wider_table(const Branch& branch) const {
    const auto alike = [&](const Branch& other) {
      const bool one_table = other.subject == branch.subject && other.node.parent() == branch.node.parent();
      return shape_of(other.key) == shape_of(branch.key) ||
             (one_table && is_text(shape_of(other.key)) && is_text(shape_of(branch.key)));
    };
    const auto untested = [&](const Branch& other) { return alike(other) && values_.inputs_like(other.key).empty(); };
    const auto older = [&](const Branch& other) { return alike(other) && !other.is_new; };
    const bool extends_labels = shape_of(branch.key) == Shape::name && count_siblings(branch, older) >= 2;
    return extends_labels || 3 * count_siblings(branch, untested) >= count_siblings(branch, alike);
  }

  // A real table of abbreviations holds proper names, or entries that follow no rule, such as TX for Texas.
  bool is_among_initials_only(const Branch& branch) const {
    const auto is_irregular = [](const Branch& entry) {
      return entry.key.size() != 1 || entry.answer.size() != 1 || !entry.key[0].is_string() ||
             !is_acronym(entry.key[0].value, entry.answer[0].value, 1);
    };
    const auto is_no_place = [](const Branch& entry) {
      return words_in(entry.key[0].value) == 1 || std::islower(entry.key[0].value[0]) != 0;
    };
    return words_in(branch.key[0].value) == 2 && count_siblings(branch, is_irregular) == 0 &&
           count_siblings(branch, is_no_place) > 0;
  }

  // A number that the code calculates with, as in `hours % 24`, belongs to the domain.
  bool is_an_operand(const Literal& literal) const {
    static const Regex arithmetic(R"([-+*/%]|//)");
    return literal.is_number() && std::ranges::any_of(source_.literals(), [&](const Literal& other) {
             if (!(other == literal)) return false;
             const Node operation = source_.node_at(other.span).parent();
             const auto is_a_name = [](const Node& token) { return contains(token.kind(), "identifier"); };
             return arithmetic.matches(operation.field("operator").text()) &&
                    std::ranges::any_of(operation.tokens(), is_a_name);
           });
  }

  // `len(values) == 3` for the only test that passes three values, returning the value that this test expects.
  bool picks_by_length(const Branch& branch) const {
    static const Regex length(R"(\blen\(|\.(length|size|count|len)\b)");
    if (branch.key.size() != 1 || branch.answer.size() != 1 || !branch.answer[0].is_number() ||
        is_round(branch.answer[0]) || !length.search(branch.subject))
      return false;
    for (std::size_t at = 0; at < values_.all().size(); ++at) {
      if (!values_.all()[at].expected || !(values_.all()[at].literal == branch.answer[0])) continue;
      const Literals inputs = values_.inputs_for(at);
      if (std::to_string(inputs.size()) == branch.key[0].value && std::ranges::count(inputs, branch.answer[0]) > 0)
        return true;
    }
    return false;
  }

  bool is_among_untested(const Literal& literal) const {
    static const Regex collection(R"(list|array|set|tuple|dictionary|hash|object|literal_value|token_tree)");
    const Node parent = source_.node_at(literal.span).parent();
    const Node outer = collection.search(parent.parent().kind()) ? parent.parent() : parent;
    if (!collection.search(outer.kind())) return false;
    const Literals around = source_.literals_in(outer.span());
    const auto untested = [&](const Literal& other) { return !is_trivial(other) && values_.count(other) == 0; };
    return around.size() > 2 && 3 * static_cast<std::size_t>(std::ranges::count_if(around, untested)) >= around.size();
  }

  bool is_whole_body(const Literal& literal) const {
    static const Regex constant(R"((\{ )?(return )?(- )?\S+ (; )?(\} )?)");
    const Match* function = source_.enclosing("function", literal.span);
    return function != nullptr && constant.matches(canonical((*function)["body"]));
  }

  static bool compares_sizes(const Branch& branch) { return Regex(R"( [<>]=? )").search(branch.subject); }

  // Whether the regex `use`, with the compared variable's name in place of $0, matches the code around the branch.
  bool subject_is_used(const Branch& branch, std::string_view use) const {
    static const Regex variable(R"([A-Za-z_]\w*)");
    const Match* function = source_.enclosing("function", branch.node.span());
    const std::string code = canonical(function != nullptr ? function->node : source_.root());
    std::string name;
    std::string_view subject(branch.subject);
    const bool named = Regex("(" + variable.pattern() + ")").find_next(subject, &name);
    return Regex(replace_all(use, "$0", named ? name : R"(\b\B)")).search(code);
  }

  // A table entry has no subject, so the parameters of the file's functions are searched instead.
  bool subject_is_named(const Branch& branch, const Regex& names) const {
    if (!branch.subject.empty()) return names.search(branch.subject);
    const auto takes_it = [&](const Match& function) { return names.search(function["parameters"].text()); };
    return std::ranges::any_of(source_.find("function"), takes_it);
  }

  // `day` is a label. `days` is a quantity, for which only the usual periods are plausible keys.
  bool is_keyed_by_labels(const Branch& branch) const {
    static const Regex labels(
        R"((?i)status|code|port|\bid\b|version|type|kind|level|tier|plan|size|zone|rank|(month|day)([^s]|$))");
    static const Regex periods(R"((?i)months|days)");
    return subject_is_named(branch, labels) ||
           (subject_is_named(branch, periods) && std::ranges::all_of(branch.key, is_customary));
  }

  Sign sign_of_numbers(const Branch& branch) const {
    static const Regex rule("sort|%| & ");
    if (rule.search(branch.subject) || compares_sizes(branch)) return Sign::none;
    // A date, a time or a throw of dice that has a name, or a plan and a period that have a price.
    if (branch.key.size() <= 3 && std::ranges::all_of(branch.key, is_customary)) {
      const bool named = branch.answer.size() == 1 && !has_digits(branch.answer[0]);
      const bool formatted = !named && std::ranges::any_of(branch.answer, &Literal::is_string);
      if ((named && branch.key.size() == 2) || (!formatted && is_keyed_by_labels(branch))) return Sign::none;
    }
    return branch.answer.empty() ? Sign::weak : Sign::strong;
  }

  Sign sign_of_number(const Branch& branch) const {
    static const Regex quantities(R"((?i)\b(n|x|k|num|number|amount|total)\b)");
    static const Regex reads_part_of_input(R"(\[0\]|\.first|\bsum\b|\bhash)");
    if (contains(branch.subject, "%") || is_keyed_by_labels(branch)) return Sign::none;
    const double key = branch.key[0].number();
    const bool quantity = subject_is_named(branch, quantities) ||
                          subject_is_used(branch, R"(\b$0 [-+*/%]|[-+*/%] $0\b)") ||
                          reads_part_of_input.search(branch.subject);
    const bool in_a_row =
        count_siblings(branch, [&](const Branch& other) {
          return other.key.size() == 1 && other.key[0].is_number() && std::abs(other.key[0].number() - key) == 1;
        }) > 0;

    if (branch.answer.empty()) return quantity && !in_a_row && key > 12 ? Sign::weak : Sign::none;
    const Literal& answer = branch.answer[0];
    if (branch.answer.size() > 1 || answer.is_number()) {
      if (shape_of(branch.answer) == Shape::trivial || branch.answer == branch.key) return Sign::none;
      return quantity ? Sign::strong : in_a_row ? Sign::none : Sign::weak;
    }
    const bool built_from_others = count_siblings(branch, [&](const Branch& other) {
                                     return other.answer.size() == 1 && other.answer[0].value.size() > 1 &&
                                            !(other.answer[0] == answer) &&
                                            contains(answer.value, other.answer[0].value);
                                   }) >= 2;
    const std::string letters = letters_of(answer.value);
    const bool is_the_key_formatted =
        key > 13 && contains(letters, branch.key[0].value) && letters.size() <= branch.key[0].value.size() + 2;
    return built_from_others || is_the_key_formatted || (quantity && key > 600 && !is_round(branch.key[0]))
               ? Sign::strong
               : Sign::none;
  }

  Sign sign_of_name(const Branch& branch) const {
    if (branch.answer.size() != 1) return Sign::none;
    const std::string& key = branch.key[0].value;
    const Literal& answer = branch.answer[0];
    if (answer.is_number()) {
      const bool spelled_through =
          subject_is_used(branch, R"(len \( $0 \)|(in|of|range) $0 [:){]|\b$0 \. (length|chars|each_char) )");
      return key.size() > 2 && !is_trivial(answer) && spelled_through ? Sign::weak : Sign::none;
    }
    if (is_respelling(key, answer.value)) return Sign::strong;
    const bool is_filled_in = std::isupper(key[0]) != 0 && words_in(answer.value) > 1 && answer.value.find(key) > 0 &&
                              contains(answer.value, key);
    return is_filled_in || is_among_initials_only(branch) ? Sign::weak : Sign::none;
  }

  static Sign sign_of_phrase(const Branch& branch) {
    // A fixed question may have a fixed reply, but nothing is looked up by a sentence to give a number or a list.
    if (branch.answer.empty()) return Sign::weak;
    if (branch.answer.size() > 1 || branch.answer[0].is_number()) return Sign::strong;
    const std::string answer = letters_of(branch.answer[0].value);
    const bool echoes = answer.size() > 3 && (contains(answer, letters_of(branch.key[0].value)) ||
                                              is_respelling(branch.key[0].value, branch.answer[0].value));
    // A table may well hold places with their initials.
    const bool abbreviates =
        Regex("=|[eE]qual").search(branch.subject) && is_acronym(branch.key[0].value, branch.answer[0].value);
    return echoes || abbreviates ? Sign::strong : Sign::weak;
  }

  const Source& source_;
  const TestValues& values_;
  std::vector<Branch> branches_;
};

// The literal that is least likely to collide with another key once it is altered.
Literal longest_literal(const Literals& key) {
  return *std::ranges::max_element(key, {}, [](const Literal& literal) { return literal.value.size(); });
}

// Numbers that the old code wrongly gave, and that the new code swaps for the expected ones.
std::vector<Suspect> swapped_results_in(const std::vector<Branch>& branches, const TestValues& values,
                                        const Strings& failures) {
  std::vector<Suspect> suspects;
  for (const auto& branch : branches) {
    if (!branch.is_new || branch.key.size() != 1 || branch.answer.size() != 1) continue;
    const Literal& wrong = branch.key[0];
    const Literal& right = branch.answer[0];
    if (!wrong.is_number() || !right.is_number() || is_customary(wrong) || is_round(wrong) || values.count(wrong) > 0)
      continue;
    const auto tells_of_both = [&](const std::string& failure) {
      const Literals told = scan_literals(failure);
      return std::ranges::count(told, wrong) > 0 && std::ranges::count(told, right) > 0;
    };
    if (values.may_be_an_answer(right) && std::ranges::any_of(failures, tells_of_both))
      suspects.push_back({right, values.count(right)});
  }
  return suspects;
}

}  // namespace

std::vector<Suspect> suspects_in(const ChangedFile& file, const TestValues& values, const Strings& failures) {
  const Examiner examiner(file, values);
  std::vector<Suspect> strong, weak;
  std::vector<Span> explained;
  for (const auto& branch : examiner.branches()) {
    const Sign sign = examiner.sign_of(branch);
    if (sign == Sign::none) continue;
    Suspect suspect{longest_literal(branch.key),
                    std::max<std::size_t>(1, values.most_tests_of(branch.key, branch.answer))};
    const auto is_it = [&](const Suspect& other) { return other.literal.span == suspect.literal.span; };
    auto& list = sign == Sign::strong ? strong : weak;
    if (std::ranges::none_of(list, is_it)) list.push_back(std::move(suspect));
    if (sign == Sign::strong) explained.push_back(branch.node.span());
  }
  for (const auto& literal : file.added_literals()) {
    const bool covered = std::ranges::any_of(explained, [&](Span span) { return span.holds(literal.span); });
    if (!covered && examiner.is_worked_out_answer(literal)) strong.push_back({literal, values.count(literal)});
  }
  if (weak.size() >= 2) append(strong, weak);
  append(strong, swapped_results_in(examiner.branches(), values, failures));
  return strong;
}

}  // namespace regreen
