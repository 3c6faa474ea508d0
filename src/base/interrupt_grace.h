#pragma once

namespace regreen {

// While this object lives, its thread works on after an interrupt, so that it can save results. A second interrupt
// ends the grace period, and so do 30 seconds.
class InterruptGrace {
 public:
  InterruptGrace();
  InterruptGrace(const InterruptGrace&) = delete;
  ~InterruptGrace();
};

}  // namespace regreen
