#pragma once

#include <string>

#include "support/loopback.h"

namespace regreen {

// Why `provider`'s real service would refuse the request, or "" if it would not.
std::string objection_of(const std::string& provider, const Received& request);

}  // namespace regreen
