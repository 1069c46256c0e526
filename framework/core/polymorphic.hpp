#pragma once

namespace entrosim {

/// The base of every interface. Its objects are not copied, so none is ever sliced.
class Polymorphic {
 public:
  Polymorphic() = default;
  Polymorphic(const Polymorphic&) = delete;
  Polymorphic& operator=(const Polymorphic&) = delete;
  virtual ~Polymorphic() = default;
};

}  // namespace entrosim
