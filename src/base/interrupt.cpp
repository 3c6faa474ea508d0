#include "base/interrupt.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

namespace regreen {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int) { interrupted = true; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // started under nohup
  }
  std::signal(SIGPIPE, SIG_IGN);
}

Result<> check_interrupt() {
  if (interrupted) return fail(ErrorKind::interrupted, "interrupted");
  return {};
}

Result<> sleep_for(Seconds time) {
  for (const Stopwatch watch; watch.elapsed() < time;) {
    TRY(check_interrupt());
    std::this_thread::sleep_for(std::min(Seconds(0.05), time - watch.elapsed()));
  }
  return {};
}

}  // namespace regreen
