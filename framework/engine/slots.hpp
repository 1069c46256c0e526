#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"

namespace entrosim {

/// Where a record lies under its key. Each number of realizations that was asked for has its own
/// record, so that none is lost when another is asked for.
struct Slot {
  std::string_view part;
  int revision = 0;
  std::int64_t target = 0;  // the realizations asked for; 0 for a computation

  friend auto operator<=>(const Slot&, const Slot&) = default;
};

/// A slot and what it holds, as views that last until their Slots change.
struct Stored {
  Slot slot;
  bool reported = false;    // the last study that was finished here rests on it
  std::string_view packed;  // a Record

  /// In format 1, a slot had only its part.
  static Stored unpack(Unpacker& in, bool format_1 = false);
};

/// The slots of one key, in order. A sweep can have millions, so they stay as a file has them.
class Slots {
 public:
  std::size_t size() const { return starts_.size(); }
  Stored operator[](std::size_t index) const;
  /// The index of the first that is not before this slot.
  std::size_t lower_bound(const Slot& slot) const;
  std::optional<Stored> find(const Slot& slot) const;
  std::string_view bytes() const { return bytes_; }

  /// Adds the slot, or replaces what it holds.
  void put(const Stored& stored);
  /// Only if there is such a slot.
  void set_reported(const Slot& slot, bool reported);
  /// Whether there were any.
  bool erase_if(const std::function<bool(const Slot&)>& unwanted);
  void shrink_to_fit() { bytes_.shrink_to_fit(); }

  auto all() const {
    return std::views::iota(std::size_t{0}, size()) |
           std::views::transform([this](std::size_t i) { return (*this)[i]; });
  }

 private:
  std::size_t start_of(std::size_t index) const {
    return index < size() ? starts_[index] : bytes_.size();
  }

  std::string bytes_;
  std::vector<std::size_t> starts_;
};

}  // namespace entrosim
