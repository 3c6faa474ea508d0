#pragma once

#include "testing/recorder.h"

namespace regreen {

// The shim for Cargo writes reports of two formats, and names nextest on the first line of its reports.
bool is_nextest_report(const fs::path& path);

// Gives each test the id that it has under `cargo test`.
void read_nextest(const fs::path& path, Recorder& recorder);

}  // namespace regreen
