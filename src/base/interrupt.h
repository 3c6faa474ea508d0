#pragma once

#include "base/clock.h"
#include "base/result.h"

namespace regreen {

// Turns SIGINT, SIGTERM and SIGHUP into a flag, so that every wait ends with an error and destructors clean up.
void catch_interrupts();

// Fails after an interrupt. Every loop that waits must call this several times a second.
Result<> check_interrupt();

Result<> sleep_for(Seconds time);

}  // namespace regreen
