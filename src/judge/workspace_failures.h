#pragma once

#include "testing/test_session.h"

namespace regreen {

// Fails, with the cause and the remedy, if `report` shows a failure that the workspace itself has caused: a refused
// write, or a file or variable that it hides. Such tests may be green outside, and must not get "fixed".
Result<> check_not_caused_by_workspace(const TestReport& report, TestSession& session, const FileOverlay& overlay,
                                       const Strings& targets);

}  // namespace regreen
