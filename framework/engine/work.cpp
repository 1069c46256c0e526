#include "engine/work.hpp"

#include <algorithm>

namespace entrosim {
namespace {

[[noreturn]] void fail_overlap() { throw InputError("some realizations would be counted twice"); }

void merge_packed(std::string& packed, Record other) {
  Record record = Record::unpack(packed);
  record.merge(std::move(other));
  packed = record.pack();
}

}  // namespace

void Record::merge(Record other) {
  if (other.blocks.without(blocks) != other.blocks) fail_overlap();
  if (short_block.size() > 0 && short_block == other.short_block) fail_overlap();
  for (const Range range : other.blocks.ranges()) blocks.add(range);
  tally += other.tally;
  if (other.short_block.end > short_block.end) {
    short_block = other.short_block;
    short_tally = std::move(other.short_tally);
  }
  if (blocks.holds(short_block.begin)) {
    short_block = {};
    short_tally = {};
  }
  // Two CPUs may round a computation differently. The choice must not depend on the order.
  if (other.values && (!values || *other.values < *values)) values = std::move(other.values);
}

RangeSet Record::realizations() const {
  RangeSet all = blocks;
  all.add(short_block);
  return all;
}

Tally Record::total() const {
  Tally all = tally;
  all += short_tally;
  return all;
}

std::string Record::pack() const {
  Packer out;
  out.integer(values ? 1 : 0);
  if (values) {
    out.integer(std::ssize(*values));
    for (const double value : *values) out.real(value);
  } else {
    blocks.pack(out);
    tally.pack(out);
    out.integer(short_block.begin);
    out.integer(short_block.end);
    short_tally.pack(out);
  }
  return out.take();
}

Record Record::unpack(std::string_view bytes) {
  Unpacker in(bytes);
  Record record;
  if (in.integer() == 1) {
    for (double& value : record.values.emplace(in.length())) value = in.real();
  } else {
    record.blocks = RangeSet::unpack(in);
    record.tally = Tally::unpack(in);
    record.short_block.begin = in.integer();
    record.short_block.end = in.integer();
    record.short_tally = Tally::unpack(in);
  }
  return record;
}

void WorkStore::add(const std::string& key, int version, const std::string& part,
                    const Record& record) {
  Entry& entry = entries_[key];
  entry.version = version;
  std::string& packed = entry.parts[part];
  if (packed.empty()) {
    packed = record.pack();
  } else {
    merge_packed(packed, record);
  }
}

void WorkStore::merge(WorkStore other) {
  entries_.merge(other.entries_);  // leaves behind those that are here already
  for (auto& [key, entry] : other.entries_) {
    Entry& own = entries_[key];
    if (own.version != entry.version) throw InputError("their draws are of different versions");
    own.parts.merge(entry.parts);
    for (const auto& [part, packed] : entry.parts)
      merge_packed(own.parts[part], Record::unpack(packed));
  }
}

bool WorkStore::erase_parts(const std::function<bool(const std::string&)>& unwanted) {
  std::size_t erased = 0;
  for (auto& entry : entries_)
    erased +=
        std::erase_if(entry.second.parts, [&](const auto& part) { return unwanted(part.first); });
  std::erase_if(entries_, [](const auto& entry) { return entry.second.parts.empty(); });
  return erased > 0;
}

Record WorkStore::find(const std::string& key, const std::string& part) const {
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) return {};
  const auto packed = entry->second.parts.find(part);
  return packed == entry->second.parts.end() ? Record{} : Record::unpack(packed->second);
}

bool WorkStore::covers(const WorkStore& other) const {
  for (const auto& [key, entry] : other.entries_) {
    const auto own = entries_.find(key);
    if (own == entries_.end() || own->second.version != entry.version) return false;
    for (const auto& [part, packed] : entry.parts) {
      const Record theirs = Record::unpack(packed);
      const Record ours = find(key, part);
      if (theirs.values ? !ours.values
                        : !theirs.realizations().without(ours.realizations()).empty())
        return false;
    }
  }
  return true;
}

std::string WorkStore::pack() const {
  Packer out;
  out.integer(std::ssize(entries_));
  for (const auto& [key, entry] : entries_) {
    out.text(key);
    out.integer(entry.version);
    out.integer(std::ssize(entry.parts));
    for (const auto& [part, packed] : entry.parts) {
      out.text(part);
      out.text(packed);
    }
  }
  return out.take();
}

WorkStore WorkStore::unpack(std::string_view bytes) {
  Unpacker in(bytes);
  WorkStore store;
  for (std::size_t tasks = in.length(); tasks > 0; --tasks) {
    Entry& entry = store.entries_.emplace_hint(store.entries_.end(), in.text(), Entry{})->second;
    entry.version = static_cast<int>(in.integer());
    for (std::size_t parts = in.length(); parts > 0; --parts) {
      const std::string_view part = in.text();
      entry.parts.emplace_hint(entry.parts.end(), part, in.text());
    }
  }
  return store;
}

}  // namespace entrosim
