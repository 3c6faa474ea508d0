#pragma once

namespace regreen {

// While this object lives, its thread keeps working after an interrupt, so that it can save results. The grace period
// ends after 30 seconds, or at a second interrupt.
class InterruptGrace {
 public:
  InterruptGrace();
  InterruptGrace(const InterruptGrace&) = delete;
  ~InterruptGrace();
};

}  // namespace regreen
