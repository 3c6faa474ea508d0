#pragma once

#include <cstddef>

#include "base/http.h"
#include "model/api_error.h"
#include "model/dialect.h"

namespace regreen {

// Sends the request once and feeds the response stream to `reader`. Only a complete stream gives a reply. `turn` is the
// reply's index in its conversation.
tl::expected<Reply, ApiError> exchange_once(HttpRequest request, ReplyReader& reader, std::size_t turn);

}  // namespace regreen
