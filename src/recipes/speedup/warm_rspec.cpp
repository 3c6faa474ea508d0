#include "recipes/speedup/warm_rspec.h"

#include "base/assets.h"
#include "base/shell.h"

namespace regreen::speedup {
namespace {

constexpr const char* kReady = "regreen: the reply is ready";

constexpr Seconds kFirstLimit{1800};  // for booting, and until the original spec has been timed
constexpr Seconds kMinLimit{120};
constexpr int kSlowdownAllowed = 5;  // as a multiple of the original spec's time

}  // namespace

WarmRspec::WarmRspec(Workspace& workspace, std::string command, std::optional<Seconds> timeout)
    : workspace_(workspace), command_(std::move(command)), timeout_(timeout), server_(workspace, kReady) {}

Result<SpecRun> WarmRspec::run(std::shared_ptr<const SpecFiles> spec_files, const Order& order) {
  const Spec& spec = spec_files->target();
  const auto reply = forks_ ? run_in_fork(spec, order) : run_alone(spec, order);
  if (!reply && reply.error().kind != ErrorKind::environment) return tl::unexpected(reply.error());
  Trace trace = reply ? TRY(read_trace(*reply)) : Trace{.error = reply.error().message};
  return SpecRun{std::move(spec_files), std::move(trace)};
}

Result<SpecRun> WarmRspec::run_original(const std::shared_ptr<const SpecFiles>& spec_files, const Order& order) {
  original_time_.reset();
  SpecRun observed = TRY(run(spec_files, order));
  if (!observed.trace.green() && forks_) {
    forks_ = false;
    observed = TRY(run(spec_files, order));
    forks_ = !observed.trace.green();
  }
  original_time_ = Seconds(observed.trace.seconds);
  return observed;
}

Seconds WarmRspec::limit(const Order& order) const {
  if (order.limit) return *order.limit;
  if (!order.followed_by.empty()) return kFirstLimit;
  return timeout_.value_or(original_time_ ? kMinLimit + kSlowdownAllowed * *original_time_ : kFirstLimit);
}

Result<Command> WarmRspec::prepare_boot(const Spec& spec, const Order& order) {
  switches_ = order.switches != nullptr ? *order.switches : FileOverlay();
  TRY(workspace_.reset(switches_));
  TRY(install_assets("speedup/probe/", workspace_.shared_folder()));
  TRY(probes_.emplace(workspace_).install());
  const std::string file = shell_path(workspace_.project().shown(spec.source().path()));
  Command command = probes_->command_for({command_with(command_, file)});
  command.environment["REGREEN_OBSERVER"] = folder() / "server.rb";
  command.environment["REGREEN_ROOT"] = workspace_.root();
  command.environment["DISABLE_SPRING"] = "1";
  return command;
}

Result<> WarmRspec::send_request(const Spec& spec, const Order& order) const {
  remove_tree(folder() / "reply.json");
  TRY(write_file(folder() / "spec", spec.source().text()));
  Strings followers, to_compile;
  for (const auto& [name, code] : order.to_compile) TRY(write_file(folder() / to_compile.emplace_back(name), code));
  for (const auto& path : order.followed_by) followers.push_back(workspace_.root() / path);
  Strings fields;
  for (const auto& [name, value] :
       std::map<std::string, std::string>{{"path", workspace_.root() / spec.source().path()},
                                          {"preload", join(spec.preloads(workspace_.root()), "\n")},
                                          {"order", order.name},
                                          {"to_compile", join(to_compile, " ")},
                                          {"watch", order.watch},
                                          {"only", join(order.only, " ")},
                                          {"followed_by", join(followers, "\n")},
                                          {"database", order.removes_fixtures ? "fresh" : ""},
                                          {"mutant", order.mutant ? std::to_string(*order.mutant) : ""},
                                          {"refused", join(order.refused, " ")},
                                          {"seconds", std::to_string(limit(order).count())}})
    append(fields, {name, value});
  return write_file(folder() / "request", join(fields, {"\0", 1}));
}

// The trace reads the project's compiled code, which switches would alter.
bool WarmRspec::needs_other_files(const Order& order) const {
  return order.switches != nullptr ? *order.switches != switches_ : order.watch == "state" && !switches_.empty();
}

Result<std::string> WarmRspec::run_in_fork(const Spec& spec, const Order& order) {
  TRY(send_request(spec, order));
  const Strings preloads = spec.preloads(workspace_.root());
  if (!server_.is_running() || preloads != preloaded_ || needs_other_files(order)) {
    Command command = TRY(prepare_boot(spec, order));
    command.environment["REGREEN_FORKS"] = "1";
    TRY(server_.start(command));
    preloaded_ = preloads;
    TRY(server_.await_reply(timeout_.value_or(kFirstLimit)));
  }
  // The server ends a fork that runs out of time, and may have to warm up first.
  TRY(server_.request(limit(order) + kMinLimit));
  if (const Content reply = TRY(read_if_present(folder() / "reply.json"))) return *reply;
  const auto output = read_file(folder() / "output");
  return fail(ErrorKind::environment, "RSpec ended without a report, or did not end in time.\n{}",
              output ? excerpt(*output, 2000) : output.error().message);
}

Result<std::string> WarmRspec::run_alone(const Spec& spec, const Order& order) {
  TRY(send_request(spec, order));
  const Command command = TRY(prepare_boot(spec, order));
  const Exit exit = TRY(workspace_.run(command, {.limits = {limit(order) + (order.limit ? kMinLimit : Seconds())}}));
  if (const Content reply = exit.timed_out ? Content() : TRY(read_if_present(folder() / "reply.json"))) return *reply;
  return fail(ErrorKind::environment, "`{}` {}.\n{}", command_,
              exit.timed_out ? "did not end in time" : "did not get RSpec as far as the spec",
              excerpt(exit.output, 2000));
}

}  // namespace regreen::speedup
