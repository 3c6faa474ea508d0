#include "frontends/eval/variant_models.h"

namespace regreen::eval {
namespace {

bool has_listed_price(app::Invocation invocation) {
  invocation.options.price.reset();
  const auto model = app::model_for(invocation, {});
  return model && *model && (*model)->price(0).has_value();
}

}  // namespace

CircuitBreaker& VariantModels::breaker_of(const Variant& variant) {
  const CircuitBreaker::Options options{.max_failures = evaluation_.options.max_failures, .counts_only_errors = true};
  const std::scoped_lock guard(mutex_);
  return breakers_.try_emplace(variant.name, options).first->second;
}

Result<std::shared_ptr<Model>> VariantModels::model_of(const Trial& trial) {
  const std::string name = replace_all(trial.variant->model, "{case}", trial.test_case->name);
  app::Invocation invocation = evaluation_;
  invocation.options.agent = trial.variant->agent;
  invocation.options.model = name;
  if (!uses_base_url(name)) invocation.options.base_url.reset();
  const std::scoped_lock guard(mutex_);
  std::shared_ptr<Model>& model = models_[name];
  if (model && app::has_provider(name)) return model;
  if (evaluation_.options.models.size() > 1 && has_listed_price(invocation)) invocation.options.price.reset();
  model = TRY(app::model_for(invocation, on_notice_));
  return model;
}

// One provider's key must not be sent to another provider's server.
bool VariantModels::uses_base_url(const std::string& model) const {
  constexpr std::string_view kProviderWithNoAddress = "compat";
  const std::string provider = app::provider_of(model);
  const auto needs_no_other_server = [&](const std::string& other) {
    return app::provider_of(other) == provider || !app::has_provider(other);
  };
  return provider == kProviderWithNoAddress || std::ranges::all_of(evaluation_.options.models, needs_no_other_server);
}

}  // namespace regreen::eval
