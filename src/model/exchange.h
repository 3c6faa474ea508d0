#pragma once

#include <cstddef>

#include "base/http.h"
#include "model/dialect.h"
#include "model/setback.h"

namespace regreen {

// Sends the request once and feeds the stream that answers it to `reader`. A reply comes only from a stream that
// arrived whole. `turn` is that reply's place in its conversation.
tl::expected<Reply, Setback> exchange_once(HttpRequest request, ReplyReader& reader, std::size_t turn);

}  // namespace regreen
