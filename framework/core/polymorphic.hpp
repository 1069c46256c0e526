#pragma once

#include <memory>

namespace entrosim {

/// The base of every interface. Its objects are not copied, so none is ever sliced.
class Polymorphic {
 public:
  Polymorphic() = default;
  Polymorphic(const Polymorphic&) = delete;
  Polymorphic& operator=(const Polymorphic&) = delete;
  virtual ~Polymorphic() = default;
};

/// The same object, for a callee that keeps it no longer than the caller does.
template <class Object>
std::shared_ptr<const Object> borrowed(const Object& object) {
  return {std::shared_ptr<const Object>(), &object};
}

}  // namespace entrosim
