#pragma once

#include <cstddef>

#include "base/http.h"
#include "model/api_error.h"
#include "model/dialect.h"

namespace regreen {

// Sends the request once and feeds the stream that answers it to `reader`. A reply comes only from a stream that
// arrived whole. `turn` is that reply's place in its conversation.
tl::expected<Reply, ApiError> exchange_once(HttpRequest request, ReplyReader& reader, std::size_t turn);

}  // namespace regreen
