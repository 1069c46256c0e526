#pragma once

#include <deque>
#include <optional>

#include "storage/hdf5.hpp"

namespace entrosim::hdf5 {

/// Builds a file in memory, as the HDF5 File Format Specification lays it out: superblock 0,
/// version 1 object headers, contiguous data. The library takes 30 µs for each array however small,
/// which for a thousand cases is ten times the rest of a run. `T` is as for Object.
class Writer {
 public:
  /// A group or dataset, whose header is still growing. It lives as long as its writer.
  class Draft {
   public:
    explicit Draft(Writer& file) : file_(&file) {}

    Draft& add_group(const std::string& name);
    template <class T>
    Draft& add_dataset(const std::string& name, std::span<const T> values, const Shape& shape);
    /// A dataset that is an axis, by which others can be labelled.
    template <class T>
    Draft& add_scale(const std::string& name, const std::vector<T>& values) {
      return add_dataset<T>(name, values, {values.size()}).make_scale(name);
    }
    Draft& make_scale(const std::string& name);
    /// One for each dimension, all made before this dataset.
    void attach_scales(const std::vector<Draft*>& scales);

    /// An attribute. An empty list is left out.
    void set(const std::string& name, const std::string& text);
    void set(const std::string& name, std::int64_t value);
    template <class T>
    void set(const std::string& name, const std::vector<T>& values);

   private:
    friend Writer;
    void add_message(std::uint16_t kind, std::string_view body);
    void add_attribute(const std::string& name, const std::string& type, const Shape& shape,
                       const std::string& data);
    void append_to(std::string& bytes);

    Writer* file_;
    std::string messages_;
    std::uint16_t message_count_ = 0;
    std::optional<std::string> data_;  // of a dataset
    std::uint64_t address_ = 0;
    std::vector<std::pair<std::string, Draft*>> links_;  // in the order of their making
    std::set<std::string> names_;
    std::vector<std::pair<const Draft*, std::uint64_t>>
        labelled_;                       // by this scale, with the dimension
    std::vector<std::size_t> mentions_;  // where the heap wants its address
  };

  Writer();

  Draft& root() { return drafts_[0]; }
  /// Ends the file.
  std::string image() &&;

 private:
  /// Puts an item of variable length in the global heap, and gives what stands for it.
  std::string store(std::string_view item, std::size_t length);
  void close_heap();
  template <class T>
  std::string encode(std::span<const T> values);

  std::string bytes_;         // room for the superblock, then the heaps as they fill
  std::deque<Draft> drafts_;  // the root first
  std::uint64_t heap_ = 0;    // where the open one starts
  std::uint16_t heap_items_ = 0;
};

}  // namespace entrosim::hdf5
