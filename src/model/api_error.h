#pragma once

#include <optional>
#include <string>

#include "base/http.h"
#include "model/wire_json.h"

namespace regreen {

// Why one try at a request brought no reply.
struct ApiError {
  enum class Kind {
    transient,  // worth a few more tries
    busy,       // worth waiting for
    overflow,   // the conversation is too long
    filtered,
    bad_key,
    outage,     // no request can succeed
    permanent,  // this request cannot succeed
  };

  Kind kind;
  std::string message;          // printable, and with no key in it
  std::optional<Seconds> wait;  // as the service asked
  bool may_be_billed = false;   // for more tokens than were reported

  // What the service has against the limit on output that was sent.
  enum class LimitFault { none, too_high, wrong_field } limit_fault = LimitFault::none;
};

// For a response whose status is not 2xx.
ApiError setback_of(const HttpResponse& response);

// The error that an event of a stream carries, if it is one.
std::optional<ApiError> setback_in(WireView event);

}  // namespace regreen
