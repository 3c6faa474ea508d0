#pragma once

#include <map>

#include "base/text.h"
#include "frontends/github/api.h"
#include "journal/events.h"

namespace regreen::github {

// In every comment of regreen's.
constexpr std::string_view kMarker = "<!-- regreen";

// Posts a run's progress on an issue or a pull request.
class ProgressComments {
 public:
  // While `number` is 0, the latest steps are kept until post_on() is called.
  ProgressComments(const Api& api, std::int64_t number) : api_(api), number_(number) {}

  void post_on(std::int64_t number) { number_ = number; }

  // The first few steps are comments of their own. Later ones are edited into one. A failure here stops no work.
  void add(const Entry& entry);

  Result<> conclude(const std::string& markdown);

 private:
  void add_step(const std::string& markdown);
  Result<> flush();
  Result<std::int64_t> post(const std::string& markdown) const;

  const Api& api_;
  std::int64_t number_;
  int posted_ = 0;
  std::map<std::string, std::string> reasoning_;  // by target, since its last attempt
  std::map<std::string, int> attempts_;
  std::int64_t rolling_id_ = 0;
  Strings rolling_;
  bool has_dropped_ = false;
  bool is_flushed_ = true;
  Stopwatch since_flush_;
};

}  // namespace regreen::github
