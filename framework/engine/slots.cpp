#include "engine/slots.hpp"

#include <algorithm>

namespace entrosim {

Stored Stored::unpack(Unpacker& in, bool format_1) {
  const auto since_format_2 = [&] { return format_1 ? 0 : in.integer(); };
  return {{in.text(), static_cast<int>(since_format_2()), since_format_2()},
          since_format_2() != 0,
          in.text()};
}

Stored Slots::operator[](std::size_t index) const {
  Unpacker in(bytes().substr(starts_[index]));
  return Stored::unpack(in);
}

std::size_t Slots::lower_bound(const Slot& slot) const {
  const auto slot_at = [&](std::size_t start) {
    Unpacker in(bytes().substr(start));
    return Slot{in.text(), static_cast<int>(in.integer()), in.integer()};
  };
  return static_cast<std::size_t>(std::ranges::lower_bound(starts_, slot, {}, slot_at) -
                                  starts_.begin());
}

std::optional<Stored> Slots::find(const Slot& slot) const {
  const std::size_t index = lower_bound(slot);
  if (index == size()) return std::nullopt;
  const Stored found = (*this)[index];
  return found.slot == slot ? std::optional(found) : std::nullopt;
}

void Slots::put(const Stored& stored) {
  Packer out;  // first, as it may view these very bytes
  out.text(stored.slot.part);
  out.integer(stored.slot.revision);
  out.integer(stored.slot.target);
  out.integer(stored.reported ? 1 : 0);
  out.text(stored.packed);
  const std::string_view fresh = out.bytes();
  const std::size_t index = lower_bound(stored.slot);
  const std::size_t start = start_of(index);
  if (index == size() || (*this)[index].slot != stored.slot)
    starts_.insert(starts_.begin() + static_cast<std::ptrdiff_t>(index), start);
  const std::size_t length = start_of(index + 1) - start;
  bytes_.replace(start, length, fresh);
  if (fresh.size() == length) return;
  for (std::size_t later = index + 1; later < size(); ++later)
    starts_[later] += fresh.size() - length;
}

void Slots::set_reported(const Slot& slot, bool reported) {
  if (const std::optional<Stored> own = find(slot)) put({slot, reported, own->packed});
}

bool Slots::erase_if(const std::function<bool(const Slot&)>& unwanted) {
  Slots kept;
  for (const Stored own : all()) {
    if (!unwanted(own.slot)) kept.put(own);
  }
  if (kept.size() == size()) return false;
  *this = std::move(kept);
  return true;
}

}  // namespace entrosim
