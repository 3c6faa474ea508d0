#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/files.h"
#include "base/printable.h"
#include "base/text.h"

namespace regreen {

// Changes to this process's environment. A name with no value is removed.
using Environment = std::map<std::string, std::optional<std::string>>;

// The variable's value, or "" if the variable is not set.
std::string environment_variable(const std::string& name);

// All of this process's environment.
std::map<std::string, std::string> environment_variables();

// Where PATH finds `program`.
std::optional<fs::path> find_program(std::string_view program);

struct Command {
  Strings arguments;
  Environment environment;
  fs::path folder;                           // empty for the current folder
  const Descriptor* access_rules = nullptr;  // from platform::make_access_rules

  static Command shell(std::string text) { return {{"sh", "-c", std::move(text)}}; }
};

struct TimeLimits {
  Seconds total{600};
  Seconds silence = total;  // the longest time without progress
};

// The time limits for a running command, and the callbacks that follow its progress.
struct Watch {
  TimeLimits limits;
  std::function<void(std::string_view)> on_output;  // receives stdout and stderr as they arrive
  std::function<bool()> progressed;                 // polled often; output counts as progress too
};

struct Exit {
  int status = 0;  // 128 + N after signal N
  bool timed_out = false;
  std::string output;  // stdout and stderr together; if long, only the start, the failures and the end
  Seconds time{};

  bool ok() const { return status == 0 && !timed_out; }
  bool command_not_found() const { return status == 127; }
};

// A running program. The program and its descendants are killed when this object is destroyed or regreen dies.
class Process {
 public:
  enum class Streams {
    merged,       // no stdin; stdout and stderr are one stream
    interactive,  // has stdin; stderr is separate from stdout
  };

  static Result<std::unique_ptr<Process>> start(const Command& command, Streams streams);
  Process(const Process&) = delete;
  ~Process() { stop(); }

  Result<> send(std::string_view text);

  // The next line of output, without the line feed. Fails with the program's stderr if the program exits or times out.
  Result<std::string> read_line(Seconds limit);

  // Closes the input and waits. Exit::output holds what was not read before.
  Result<Exit> wait(const Watch& watch);

  bool running() const;
  std::string errors() const { return errors_.text(); }

 private:
  Process() = default;

  // Waits briefly for output. Returns whether any output arrived.
  bool poll_output(const std::function<void(std::string_view)>& on_output, int milliseconds);
  Result<bool> read_ahead(int milliseconds);  // appends the output to unread_
  int stop();

  pid_t id_ = 0;
  std::string marker_;  // an environment variable by which stop() finds the descendants
  // Closing `parent_pipe_` kills the child's process group; see kParentPipe in process.cpp.
  Descriptor input_, output_, error_output_, parent_pipe_;
  std::string unread_;
  BoundedText errors_{16 << 10};
};

// An exit status other than 0 is a result, not an error.
Result<Exit> run(const Command& command, const Watch& watch = {});

// All of a helper program's stdout. Fails if the exit status is above `highest_good_status`.
Result<std::string> output_of(const Command& command, int highest_good_status = 0);

}  // namespace regreen
