#pragma once

#include <curl/curl.h>

#include "base/result.h"

// The functions of libcurl that regreen calls, without their prefix.
// clang-format off
#define REGREEN_CURL_FUNCTIONS(X)                                                                   \
  X(global_init) X(free) X(getdate) X(slist_append) X(slist_free_all)                               \
  X(easy_init) X(easy_cleanup) X(easy_setopt) X(easy_getinfo) X(easy_strerror)                      \
  X(multi_init) X(multi_cleanup) X(multi_add_handle) X(multi_remove_handle) X(multi_perform)        \
  X(multi_poll) X(multi_info_read) X(url) X(url_set) X(url_get) X(url_cleanup)
// clang-format on

namespace regreen {

// The system's libcurl, which git needs too. It is loaded on first use, so that one binary runs on any distribution,
// with that distribution's certificates and security updates.
struct Libcurl {
#define REGREEN_DECLARE(name) \
  decltype(&curl_##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses): a declarator
  REGREEN_CURL_FUNCTIONS(REGREEN_DECLARE)
#undef REGREEN_DECLARE

  static const Result<Libcurl>& load();
};

}  // namespace regreen
