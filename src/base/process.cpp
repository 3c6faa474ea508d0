#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/bounded_output.h"
#include "base/interrupt.h"
#include "base/platform.h"

extern "C" char** environ;

namespace regreen {
namespace {

constexpr std::size_t kMaxOutputBytes = 256 << 10;
constexpr std::size_t kMaxUnreadBytes = 32 << 20;
constexpr int kPollIntervalMilliseconds = 50;

// Descriptor 3 is a pipe that only this process can write to. When this process dies for any reason, the launcher's
// `read` returns and the launcher kills the child's process group.
constexpr int kParentPipe = 3;
constexpr const char* kLauncher = R"(( (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-)";

Strings environment_with(const Environment& changes) {
  Strings entries;
  for (const auto& [name, value] : environment_variables()) {
    if (!changes.contains(name)) entries.push_back(fmt::format("{}={}", name, value));
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> pointers_to(Strings& strings) {
  std::vector<char*> pointers;
  for (auto& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

// `streams` become the child's descriptors 0 to 3.
Result<pid_t> spawn(const Command& command, const std::string& marker,
                    const std::array<int, kParentPipe + 1>& streams) {
  Strings arguments = {"sh", "-c", kLauncher, "sh"};
  arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
  Strings environment = environment_with(command.environment);
  environment.push_back(marker + "=1");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; target <= kParentPipe; ++target) {
    posix_spawn_file_actions_adddup2(&actions, streams.at(target), target);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  platform::detach_child(attributes, actions, command.folder);

  pid_t id = 0;
  const int error = posix_spawn(&id, "/bin/sh", &actions, &attributes, pointers_to(arguments).data(),
                                pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return id;
  errno = error;
  return system_failure("start", command.arguments.front());
}

}  // namespace

std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

std::map<std::string, std::string> environment_variables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::optional<fs::path> find_program(std::string_view program) {
  for (const auto& folder : split(environment_variable("PATH"), ':')) {
    fs::path path = fs::path(folder) / program;
    if (is_file(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

Result<std::unique_ptr<Process>> Process::start(const Command& command, Streams streams) {
  static std::atomic<int> serial = 0;
  const bool interactive = streams == Streams::interactive;
  std::unique_ptr<Process> process(new Process);  // first, since its destructor may need the lock
  const auto spawning = platform::lock_spawning();
  auto input = TRY(platform::make_pipe());
  auto output = TRY(platform::make_pipe());
  auto errors = TRY(platform::make_pipe());
  auto parent_pipe = TRY(platform::make_pipe());
  // Some programs treat even an empty pipe as input, and ignore their arguments.
  if (!interactive) input = {Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC))};
  if (interactive) fcntl(input.write.get(), F_SETFL, O_NONBLOCK);

  process->marker_ = fmt::format("REGREEN_CHILD_{}_{}", getpid(), ++serial);
  const int error_stream = interactive ? errors.write.get() : output.write.get();
  const auto start = [&] {
    return spawn(command, process->marker_,
                 {input.read.get(), output.write.get(), error_stream, parent_pipe.read.get()});
  };
  process->id_ =
      TRY(command.access_rules != nullptr ? platform::start_restricted(*command.access_rules, start) : start());
  process->input_ = std::move(input.write);
  process->output_ = std::move(output.read);
  process->error_output_ = std::move(errors.read);
  process->parent_pipe_ = std::move(parent_pipe.write);
  return process;
}

Result<> Process::send(std::string_view text) {
  while (!text.empty()) {
    TRY(check_interrupt());
    const ssize_t written = write(input_.get(), text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      TRY(read_ahead(1));  // the child may be blocked until its own output is read
    } else {
      return system_failure("write to", "a child process");
    }
  }
  return {};
}

Result<bool> Process::read_ahead(int milliseconds) {
  const bool got_output = poll_output([&](std::string_view bytes) { unread_ += bytes; }, milliseconds);
  if (unread_.size() <= kMaxUnreadBytes) return got_output;
  return fail(ErrorKind::environment, "a child process wrote over {} MB at once", kMaxUnreadBytes >> 20);
}

Result<std::string> Process::read_line(Seconds limit) {
  for (const Stopwatch watch; !contains(unread_, "\n");) {
    TRY(check_interrupt());
    const bool was_running = running();
    const bool got_output = TRY(read_ahead(kPollIntervalMilliseconds));
    if ((!got_output && !was_running) || watch.elapsed() > limit) {
      return fail(ErrorKind::environment, "a child process {}: {}", was_running ? "did not answer in time" : "ended",
                  excerpt(errors(), 2000));
    }
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

Result<Exit> Process::wait(const Watch& watch) {
  input_.close();
  BoundedOutput output(kMaxOutputBytes);
  const auto keep = [&](std::string_view bytes) {
    output.append(bytes);
    if (watch.on_output) watch.on_output(bytes);
  };
  if (!unread_.empty()) keep(std::exchange(unread_, ""));
  Exit exit;
  const Stopwatch total;
  for (Stopwatch silence; running() && !exit.timed_out;) {
    TRY(check_interrupt());
    // Once the output has closed, the exit is usually a moment away.
    const bool got_output = poll_output(keep, output_ || error_output_ ? kPollIntervalMilliseconds : 1);
    if (got_output || (watch.progressed && watch.progressed())) silence = {};
    exit.timed_out = total.elapsed() > watch.limits.total || silence.elapsed() > watch.limits.silence;
  }
  exit.time = total.elapsed();
  exit.status = stop();
  // The deadline guards against a descendant that survived and is still writing.
  for (const Stopwatch last; last.elapsed() < Seconds(1) && poll_output(keep, 0);) continue;
  exit.output = output.text();
  return exit;
}

bool Process::running() const {
  // WNOWAIT keeps the id from being reused before its group has been killed.
  siginfo_t info{};
  return id_ != 0 && waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0;
}

bool Process::poll_output(const std::function<void(std::string_view)>& on_output, int milliseconds) {
  std::array<pollfd, 2> waits{{{output_.get(), POLLIN}, {error_output_.get(), POLLIN}}};
  if (poll(waits.data(), waits.size(), milliseconds) <= 0) return false;
  std::array<char, 64 << 10> buffer;
  const auto take = [&](Descriptor& stream, const pollfd& wait) -> std::string_view {
    if (wait.revents == 0) return {};
    const ssize_t count = read(stream.get(), buffer.data(), buffer.size());
    if (count > 0) return {buffer.data(), static_cast<std::size_t>(count)};
    stream.close();
    return {};
  };
  const std::string_view output = take(output_, waits[0]);
  if (!output.empty()) on_output(output);
  const std::string_view errors = take(error_output_, waits[1]);
  errors_.append(errors);
  return !output.empty() || !errors.empty();
}

int Process::stop() {
  if (id_ == 0) return 0;
  kill(-id_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  platform::kill_marked_processes(marker_);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Result<Exit> run(const Command& command, const Watch& watch) {
  return TRY(Process::start(command, Process::Streams::merged))->wait(watch);
}

Result<std::string> output_of(const Command& command, int highest_good_status) {
  std::string output;
  const auto process = TRY(Process::start(command, Process::Streams::interactive));
  const Exit exit = TRY(process->wait({.on_output = [&](std::string_view bytes) { output += bytes; }}));
  if (exit.status <= highest_good_status) return output;
  return fail(ErrorKind::environment, "{} failed: {}", command.arguments.front(),
              trim(excerpt(process->errors(), 2000)));
}

}  // namespace regreen
