#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// The little of HDF5's C API that entrosim needs. Files live in memory and reach the disk as plain
/// bytes, since the library does not recover from a failed write. Failures throw hdf5::Error.
namespace entrosim::hdf5 {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Shape = std::vector<std::size_t>;

/// A file, group or dataset. `T` is double, std::int64_t, std::int8_t or std::string.
class Object {
 public:
  static Object create_in_memory();
  static Object open_image(std::string_view bytes);
  static Object open_file(const std::string& path);
  /// The bytes of a file made in memory.
  std::string image() const;

  Object add_group(const std::string& name) const;
  template <class T>
  Object add_dataset(const std::string& name, std::span<const T> values, const Shape& shape) const;
  /// Makes this dataset an axis that others can be labelled by.
  void make_scale(const std::string& name) const;
  void attach_scale(const Object& scale, std::size_t dimension) const;

  bool has(const std::string& name) const;
  Object child(const std::string& name) const;
  /// The paths of all datasets below.
  std::vector<std::string> datasets() const;
  /// Every object and attribute of a file, as text for people.
  std::set<std::string> inventory() const;

  enum class Kind : std::uint8_t { integer, real, text, other };
  Kind kind() const;
  Shape shape() const;
  template <class T>
  std::vector<T> read() const;

  /// An attribute. An empty list is left out, and a missing attribute reads as one.
  void set(const std::string& name, const std::string& text) const;
  void set(const std::string& name, std::int64_t value) const;
  template <class T>
  void set(const std::string& name, const std::vector<T>& values) const;
  template <class T>
  std::vector<T> list(const std::string& name) const;
  /// The default value if the attribute is missing.
  template <class T>
  T get(const std::string& name) const {
    std::vector<T> values = list<T>(name);
    return values.empty() ? T{} : std::move(values[0]);
  }

 private:
  explicit Object(std::int64_t id);
  // NOLINTNEXTLINE(google-explicit-constructor): it stands for its identifier in every call
  operator std::int64_t() const { return *id_; }

  /// The path of each link below, and whether it is a hard one.
  std::vector<std::pair<std::string, bool>> links() const;
  template <class T>
  static Object type_for();
  static Object space_for(const Shape& shape);
  static Object creation_list(std::int64_t of_class);
  template <class T>
  void write_attribute(const std::string& name, std::span<const T> values,
                       const Shape& shape) const;

  std::shared_ptr<const std::int64_t> id_;
};

}  // namespace entrosim::hdf5
