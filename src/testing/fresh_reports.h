#pragma once

#include "testing/probes.h"
#include "testing/recorder.h"

namespace regreen {

// Reads the JUnit reports that `command` wrote into the project, unless a probe has reported the same tests.
void read_fresh_reports(const Workspace& workspace, const Probes& probes, std::string_view command, Recorder& recorder);

}  // namespace regreen
