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

// The variable's value, or "" where it is not set.
std::string environment_variable(const std::string& name);

// All of this process's environment.
std::map<std::string, std::string> environment_variables();

// Where PATH finds `program`.
std::optional<fs::path> find_program(std::string_view program);

struct Command {
  Strings arguments;
  Environment environment;
  fs::path folder;                           // empty for the current one
  const Descriptor* access_rules = nullptr;  // from platform::make_access_rules

  static Command shell(std::string text) { return {{"sh", "-c", std::move(text)}}; }
};

struct TimeLimits {
  Seconds total{600};
  Seconds silence = total;  // with no sign of progress
};

struct Watch {
  TimeLimits limits;
  std::function<void(std::string_view)> on_output;  // given all of stdout and stderr, as it comes
  std::function<bool()> progressed;                 // asked several times a second; output is progress already
};

struct Exit {
  int status = 0;  // 128 + N after signal N
  bool timed_out = false;
  std::string output;  // the start and end of stdout and stderr together
  Seconds time{};

  bool ok() const { return status == 0 && !timed_out; }
  bool found_no_program() const { return status == 127; }
};

// A running program. It and all that it starts end with this object, or with this process.
class Process {
 public:
  enum class Streams {
    merged,       // no input, and one stream of output
    interactive,  // takes input, and its errors are kept apart from its output
  };

  static Result<std::unique_ptr<Process>> start(const Command& command, Streams streams);
  Process(const Process&) = delete;
  ~Process() { stop(); }

  Result<> send(std::string_view text);

  // The next line of output, without its end. Fails with the program's errors if it ends or takes too long.
  Result<std::string> read_line(Seconds limit);

  // Closes the input and waits. Exit::output holds what was not read before.
  Result<Exit> wait(const Watch& watch);

  bool running() const;
  std::string errors() const { return errors_.text(); }

 private:
  Process() = default;

  // Waits briefly for output. Says whether any came.
  bool pump(const std::function<void(std::string_view)>& on_output, int milliseconds);
  Result<bool> read_ahead(int milliseconds);  // pumps into unread_
  int stop();

  pid_t id_ = 0;
  std::string marker_;
  Descriptor input_, output_, error_output_, lifeline_;
  std::string unread_;
  BoundedText errors_{16 << 10};
};

// An exit status other than 0 is a result, not an error.
Result<Exit> run(const Command& command, const Watch& watch = {});

// All of a helper program's stdout. It has failed if its status is above `highest_good_status`.
Result<std::string> output_of(const Command& command, int highest_good_status = 0);

}  // namespace regreen
