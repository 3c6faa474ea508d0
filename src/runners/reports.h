#pragma once

// One reader for each format of report. None fails: what cannot be read is an error in the ledger.

#include "runners/recorder.h"

namespace regreen {

// What the probes in Python, Ruby and JavaScript write.
void read_events(const fs::path& report, Recorder& recorder);

}  // namespace regreen
