#include "engine/work.hpp"

#include <algorithm>

namespace entrosim {
namespace {

/// A version is stored as 100·draws + revision. Draws 2 stored 2 + revision, or less.
constexpr int revisions_in_draws = 100;

Version version_from(std::int64_t stored) {
  const auto number = static_cast<int>(stored);
  if (number < revisions_in_draws) return {2, std::max(number, 2) - 2};
  return {number / revisions_in_draws, number % revisions_in_draws};
}

bool is_simulated(const WorkStore::Entry& entry) {
  return entry.records.size() > 0 && Unpacker(entry.records[0].packed).integer() == 0;
}

/// The records of the slot's part and revision, for every target.
std::vector<Record> same_part(const Slots& slots, const Slot& slot) {
  std::vector<Record> found;
  const std::size_t end = slots.lower_bound({slot.part, slot.revision, INT64_MAX});
  for (std::size_t i = slots.lower_bound({slot.part, slot.revision, 0}); i < end; ++i)
    found.push_back(Record::unpack(slots[i].packed));
  return found;
}

bool holds_all(const Record& ours, const Record& theirs) {
  return theirs.values ? ours.values.has_value()
                       : theirs.realizations().without(ours.realizations()).empty();
}

}  // namespace

void Record::merge(Record other) {
  if (other.blocks.without(blocks) != other.blocks ||
      (short_block.size() > 0 && short_block == other.short_block))
    throw InputError("some realizations would be counted twice");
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

Tally Record::total() && {
  if (tally.realizations() == 0) return std::move(short_tally);
  return std::move(tally += short_tally);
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

Record WorkStore::Entry::find(const Slot& slot) const {
  if (const std::optional<Stored> own = records.find(slot)) return Record::unpack(own->packed);
  Record most;
  for (Record& record : same_part(records, slot)) {
    if (record.blocks.size() <= most.blocks.size() ||
        record.blocks.ranges().back().end > slot.target)
      continue;
    most.blocks = std::move(record.blocks);
    most.tally = std::move(record.tally);
  }
  return most;
}

void WorkStore::Entry::merge(const Stored& stored) {
  const std::optional<Stored> own = records.find(stored.slot);
  if (!own) return records.put(stored);
  Record record = Record::unpack(own->packed);
  record.merge(Record::unpack(stored.packed));
  records.put({stored.slot, own->reported || stored.reported, record.pack()});
}

void WorkStore::Entry::add(const Slot& slot, const Record& record) {
  merge({slot, false, record.pack()});
  for (const Tally* tally : {&record.tally, &record.short_tally}) {
    if (tally->kept().end() > 0) kept[{std::string(slot.part), slot.revision}].add(tally->kept());
  }
}

KeptValues WorkStore::Entry::kept_in(const Slot& slot, const RangeSet& realizations) const {
  KeptValues values;
  const auto all = kept.find({std::string(slot.part), slot.revision});
  if (all == kept.end()) return values;
  for (const Range range : realizations.ranges()) values.add(all->second, range.begin, range.end);
  return values;
}

void WorkStore::Entry::add_kept(const Entry& other) {
  for (const auto& [part, values] : other.kept) kept[part].add(values);
}

void WorkStore::add(const std::string& key, Version version, const Slot& slot,
                    const Record& record) {
  Entry entry{version, {}};
  entry.add(slot, record);
  merge(key, std::move(entry));
}

void WorkStore::merge(const std::string& key, Entry entry) {
  const auto [own, fresh] = entries.try_emplace(key);
  if (fresh) {
    own->second = std::move(entry);
    return;
  }
  if (own->second.version != entry.version)
    throw InputError("they were made by different versions of entrosim");
  for (const Stored stored : entry.records.all()) own->second.merge(stored);
  own->second.add_kept(entry);
}

void WorkStore::merge(WorkStore other) {
  if (entries.empty()) return entries.swap(other.entries);
  entries.merge(other.entries);  // leaves behind those that are here already
  for (auto& [key, entry] : other.entries) merge(key, std::move(entry));
}

void WorkStore::fill_from(const WorkStore& other) {
  for (const auto& [key, entry] : other.entries) {
    Entry& own = entries.try_emplace(key, Entry{entry.version, {}}).first->second;
    for (const Stored stored : entry.records.all()) {
      if (!own.records.find(stored.slot)) own.records.put({stored.slot, false, stored.packed});
    }
    own.add_kept(entry);
  }
}

bool WorkStore::erase_slots(const std::function<bool(const Slot&)>& unwanted) {
  bool erased = false;
  for (auto& [key, entry] : entries) {
    erased |= entry.records.erase_if(unwanted);
    std::erase_if(entry.kept,
                  [&](const auto& own) { return unwanted({own.first.first, own.first.second}); });
  }
  std::erase_if(entries, [](const auto& entry) { return entry.second.records.size() == 0; });
  return erased;
}

const WorkStore::Entry& WorkStore::at(const std::string& key) const {
  static const Entry nothing;
  const auto entry = entries.find(key);
  return entry == entries.end() ? nothing : entry->second;
}

bool WorkStore::covers(const WorkStore& other) const {
  for (const auto& [key, entry] : other.entries) {
    const Entry& own = at(key);
    if (own.records.size() > 0 && own.version != entry.version) return false;
    for (const Stored stored : entry.records.all()) {
      const Record theirs = Record::unpack(stored.packed);
      const auto enough = [&](const Record& ours) { return holds_all(ours, theirs); };
      if (own.records.find(stored.slot)
              ? !enough(own.find(stored.slot))
              : stored.reported &&
                    std::ranges::none_of(same_part(own.records, stored.slot), enough))
        return false;
    }
  }
  return true;
}

std::optional<int> WorkStore::draws() const {
  for (const auto& [key, entry] : entries) {
    if (is_simulated(entry)) return entry.version.draws;
  }
  return std::nullopt;
}

ByteSource WorkStore::packed() const {
  return [this](const ByteSink& sink) {
    Packer count;
    count.integer(std::ssize(entries));
    sink(count.bytes());
    for (const auto& [key, entry] : entries) {
      Packer head;
      head.text(key);
      head.integer(revisions_in_draws * entry.version.draws + entry.version.revision);
      head.integer(std::ssize(entry.records));
      sink(head.bytes());
      sink(entry.records.bytes());
    }
    for (const auto& [key, entry] : entries) {
      for (const auto& [part, values] : entry.kept) {
        Packer head;
        head.text(key);
        head.text(part.first);
        head.integer(part.second);
        sink(head.bytes());
        values.pack(sink);
      }
    }
  };
}

WorkStore WorkStore::unpack(std::string_view bytes, bool format_1) {
  Unpacker in(bytes);
  WorkStore store;
  for (std::size_t tasks = in.length(); tasks > 0; --tasks) {
    Entry& entry = store.entries.try_emplace(store.entries.end(), std::string(in.text()))->second;
    entry.version = version_from(in.integer());
    for (std::size_t records = in.length(); records > 0; --records)
      entry.records.put(Stored::unpack(in, format_1));
    entry.records.shrink_to_fit();
    if (!is_simulated(entry)) entry.version.draws = shared_version;  // it fits any draws
  }
  while (!in.at_end()) {
    Entry& entry = store.entries[std::string(in.text())];
    const std::pair<std::string, int> part{in.text(), static_cast<int>(in.integer())};
    entry.kept[part] = KeptValues::unpack(in);
  }
  return store;
}

}  // namespace entrosim
