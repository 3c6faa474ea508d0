#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "base/result.h"

namespace regreen {

// At most one value of each type, made when it is first asked for. It lets checks share work without a member for each.
class Memo {
 public:
  template <class T, class Make>
  Result<T*> get(Make make) {
    if (!values_.contains(typeid(T))) {
      auto value = std::make_shared<T>(TRY(Result<T>(make())));
      values_[typeid(T)] = std::move(value);
    }
    return static_cast<T*>(values_.at(typeid(T)).get());
  }

  template <class T>
  T& get() {
    return **get<T>([] { return T(); });
  }

 private:
  std::map<std::type_index, std::shared_ptr<void>> values_;
};

}  // namespace regreen
