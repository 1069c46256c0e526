#include "storage/hdf5.hpp"

#include <hdf5.h>

#include <atomic>
#include <mutex>
#include <type_traits>

namespace entrosim::hdf5 {
namespace {

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Error("HDF5 cannot make sense of it");
  return status;
}

template <class T>
constexpr bool is_text = std::is_same_v<T, std::string>;

template <class T, class Read>
std::vector<T> read_values(hid_t space, const Read& read) {
  const auto size = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(space)));
  std::vector<std::conditional_t<is_text<T>, char*, T>> raw(size);
  if (size > 0) checked(read(static_cast<void*>(raw.data())));
  if constexpr (is_text<T>) {
    std::vector<std::string> texts;
    for (char* text : raw) {
      texts.emplace_back(text ? text : "");
      H5free_memory(text);
    }
    return texts;
  } else {
    return raw;
  }
}

/// The core driver tells files apart by name.
std::string unique_name() {
  static std::atomic<int> files = 0;
  return "/dev/null/entrosim-" + std::to_string(++files);
}

/// The library may be built without thread safety. Every open object holds this, and stays with
/// the thread that opened it.
std::recursive_mutex& library_lock() {
  static std::recursive_mutex lock;
  return lock;
}

std::unique_lock<std::recursive_mutex> enter_library() {
  std::unique_lock entered(library_lock());
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return entered;
}

/// Made once, since making a type costs as much as reading with it.
template <class T>
hid_t type_for() {
  if constexpr (is_text<T>) {
    static const hid_t text = checked(H5Tcopy(H5T_C_S1));
    static const bool ready =
        H5Tset_size(text, H5T_VARIABLE) >= 0 && H5Tset_cset(text, H5T_CSET_UTF8) >= 0;
    return ready ? text : H5I_INVALID_HID;
  }
  return std::is_same_v<T, double>         ? H5T_NATIVE_DOUBLE
         : std::is_same_v<T, std::int64_t> ? H5T_NATIVE_INT64
                                           : H5T_NATIVE_INT8;
}

}  // namespace

Object::Object(std::int64_t id)
    : id_(new hid_t(checked(id)), [](const hid_t* own) {
        H5Idec_ref(*own);
        delete own;
        library_lock().unlock();
      }) {
  library_lock().lock();
}

Object Object::open_image(std::string_view bytes, bool writable) {
  const auto entered = enter_library();
  const Object access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(access, 1 << 20, false));
  checked(H5Pset_file_image(access, const_cast<char*>(bytes.data()), bytes.size()));  // it copies
  return Object(H5Fopen(unique_name().c_str(), writable ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access));
}

Object Object::open_file(const std::string& path) {
  const auto entered = enter_library();
  const Object access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_file_locking(access, false, true));
  return Object(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

std::string Object::with_links(std::span<const std::pair<std::string, std::uint64_t>> links) const {
  for (const auto& [name, address] : links) {
    const Object target(H5Rdereference2(*this, H5P_DEFAULT, H5R_OBJECT, &address));
    checked(H5Olink(target, *this, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Odecr_refcount(target));  // its header had counted this link already
  }
  checked(H5Fflush(*this, H5F_SCOPE_GLOBAL));
  std::string bytes(static_cast<std::size_t>(checked(H5Fget_file_image(*this, nullptr, 0))), '\0');
  checked(H5Fget_file_image(*this, bytes.data(), bytes.size()));
  return bytes;
}

bool Object::has(const std::string& name) const {
  return H5Lexists(*this, name.c_str(), H5P_DEFAULT) > 0;
}

Object Object::child(const std::string& name) const {
  return Object(H5Oopen(*this, name.c_str(), H5P_DEFAULT));
}

std::vector<std::pair<std::string, bool>> Object::links() const {
  using Links = std::vector<std::pair<std::string, bool>>;
  Links all;
  const auto collect = [](hid_t /*group*/, const char* path, const H5L_info_t* link,
                          void* found) -> herr_t {
    static_cast<Links*>(found)->emplace_back(path, link->type == H5L_TYPE_HARD);
    return 0;
  };
  checked(H5Lvisit(*this, H5_INDEX_NAME, H5_ITER_INC, collect, &all));
  return all;
}

std::vector<std::string> Object::datasets() const {
  std::vector<std::string> paths;
  for (const auto& [path, hard] : links()) {
    if (hard && H5Iget_type(child(path)) == H5I_DATASET) paths.push_back(path);
  }
  return paths;
}

std::set<std::string> Object::inventory() const {
  std::set<std::string> all;
  const auto add_attributes = [&](const std::string& path) {
    std::vector<std::string> names;
    const auto collect = [](hid_t /*owner*/, const char* name, const H5A_info_t* /*about*/,
                            void* found) -> herr_t {
      static_cast<std::vector<std::string>*>(found)->emplace_back(name);
      return 0;
    };
    checked(H5Aiterate2(child(path), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
    for (const std::string& name : names) all.insert(path + " (attribute " + name + ")");
  };
  add_attributes("/");
  for (const auto& [path, hard] : links()) {
    all.insert("/" + path);
    if (hard) add_attributes("/" + path);
  }
  return all;
}

Object::Kind Object::kind() const {
  const H5T_class_t type = H5Tget_class(Object(H5Dget_type(*this)));
  return type == H5T_INTEGER  ? Kind::integer
         : type == H5T_FLOAT  ? Kind::real
         : type == H5T_STRING ? Kind::text
                              : Kind::other;
}

Shape Object::shape() const {
  const Object space(H5Dget_space(*this));
  std::vector<hsize_t> extents(
      static_cast<std::size_t>(checked(H5Sget_simple_extent_ndims(space))));
  checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  return {extents.begin(), extents.end()};
}

template <class T>
std::vector<T> Object::read() const {
  return read_values<T>(Object(H5Dget_space(*this)), [&](void* data) {
    return H5Dread(*this, type_for<T>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
  });
}

template <class T>
std::vector<T> Object::list(const std::string& name) const {
  if (checked(H5Aexists(*this, name.c_str())) == 0) return {};
  const Object attribute(H5Aopen(*this, name.c_str(), H5P_DEFAULT));
  return read_values<T>(Object(H5Aget_space(attribute)),
                        [&](void* data) { return H5Aread(attribute, type_for<T>(), data); });
}

#define ENTROSIM_HDF5_TYPE(T)                   \
  template std::vector<T> Object::read() const; \
  template std::vector<T> Object::list(const std::string&) const;
ENTROSIM_HDF5_TYPE(double)
ENTROSIM_HDF5_TYPE(std::int64_t)
ENTROSIM_HDF5_TYPE(std::int8_t)
ENTROSIM_HDF5_TYPE(std::string)

}  // namespace entrosim::hdf5
