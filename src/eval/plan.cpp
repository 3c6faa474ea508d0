#include "eval/plan.h"

namespace regreen::eval {
namespace {

std::vector<Variant> times(const std::vector<Variant>& variants, const Strings& values, std::string Variant::* field) {
  std::vector<Variant> product;
  for (const Variant& variant : variants) {
    for (const auto& value : values.empty() ? Strings{""} : values) {
      Variant& one = product.emplace_back(variant);
      one.*field = value;
      if (values.size() > 1) one.name += " " + value;
    }
  }
  return product;
}

}  // namespace

std::vector<Variant> variants_along(const Axes& axes) {
  std::vector<Variant> variants;
  for (const auto& model : axes.models) {
    const std::vector<Variant> alone = {{.name = model, .model = model}};
    append(variants, model == "none"
                         ? alone
                         : times(times(alone, axes.prompts, &Variant::prompt), axes.protocols, &Variant::protocol));
  }
  for (const auto& agent : axes.agents)
    append(variants, times({{.name = agent, .agent = agent}}, axes.prompts, &Variant::prompt));
  return variants;
}

std::vector<Trial> trials_of(const std::vector<Case>& cases, const std::vector<Variant>& variants, int repeats) {
  std::vector<Trial> trials;
  for (int repeat = 1; repeat <= repeats; ++repeat) {
    for (const Case& one : cases) {
      for (const Variant& variant : variants)
        trials.push_back({fmt::format("{}@{}#{}", one.name, variant.name, repeat), &one, &variant});
    }
  }
  return trials;
}

}  // namespace regreen::eval
