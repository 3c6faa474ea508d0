#include "base/libcurl.h"

#include <dlfcn.h>

namespace regreen {
namespace {

Result<Libcurl> functions_of(void* library) {
  Libcurl curl;
  bool is_complete = true;
#define REGREEN_LOAD(name)                                                          \
  curl.name = reinterpret_cast<decltype(curl.name)>(dlsym(library, "curl_" #name)); \
  is_complete &= curl.name != nullptr;
  REGREEN_CURL_FUNCTIONS(REGREEN_LOAD)
#undef REGREEN_LOAD
  if (!is_complete)
    return fail(ErrorKind::environment, "this system's libcurl is too old; regreen needs 7.66 or later");
  curl.global_init(CURL_GLOBAL_DEFAULT);
  return curl;
}

}  // namespace

const Result<Libcurl>& Libcurl::load() {
  static const Result<Libcurl> loaded = []() -> Result<Libcurl> {
    for (const char* name : {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"}) {
      if (void* library = dlopen(name, RTLD_NOW)) return functions_of(library);
    }
    return fail(ErrorKind::environment, "cannot reach a server without libcurl, which comes with git; install libcurl");
  }();
  return loaded;
}

}  // namespace regreen
