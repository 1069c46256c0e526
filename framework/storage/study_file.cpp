#include "storage/study_file.hpp"

#include <fmt/format.h>

#include "core/build.hpp"
#include "core/input.hpp"
#include "core/text.hpp"
#include "storage/result_arrays.hpp"

namespace entrosim {
namespace {

constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";
constexpr std::string_view seal_mark = "\nentrosim xxh3 ";
constexpr std::size_t seal_size = seal_mark.size() + 16;

std::string checksum(std::string_view bytes) { return fmt::format("{:016x}", digest(bytes)); }

/// HDF5 ignores what follows its data, and checks little of what precedes. A file ends in a seal,
/// so that damage is found before the library can misread it. Tools that rewrite a file drop the
/// seal.
std::string_view unsealed(std::string_view bytes) {
  if (bytes.size() < seal_size) return bytes;
  const std::string_view body = bytes.substr(0, bytes.size() - seal_size);
  const std::string_view seal = bytes.substr(body.size());
  if (!seal.starts_with(seal_mark)) return bytes;
  if (!seal.ends_with(checksum(body))) throw hdf5::Error("its checksum is wrong");
  return body;
}

WorkStore read_work(const hdf5::Object& dataset) {
  const std::vector<std::int8_t> packed = dataset.read<std::int8_t>();
  const std::string_view bytes(reinterpret_cast<const char*>(packed.data()), packed.size());
  if (dataset.get<std::string>("xxh3") != checksum(bytes))
    throw hdf5::Error("the checksum of its work is wrong");
  return WorkStore::unpack(bytes);
}

}  // namespace

std::string encode_study_file(const StudyFile& file) {
  const hdf5::Object root = hdf5::Object::create_in_memory();
  root.set("format", "entrosim");
  root.set("format_version", format_version);
  root.set("program_version", build::version);
  root.set("program_commit", build::commit);
  root.set("experiment", file.experiment);
  root.set("config", file.config);
  root.set("complete", file.complete ? 1 : 0);
  root.set("builds", std::vector(file.builds.begin(), file.builds.end()));
  {
    const hdf5::Object own = root.add_group("entrosim");
    own.set("fingerprint", file.fingerprint);
    own.set("shard_count", file.shard_count);
    if (!file.shards.empty()) {
      const std::vector shards(file.shards.begin(), file.shards.end());
      own.add_dataset<std::int64_t>("shards", shards, {shards.size()}).make_scale("shards");
    }
    const std::string packed = file.work.pack();
    const hdf5::Object work = own.add_dataset<std::int8_t>(
        "work", {reinterpret_cast<const std::int8_t*>(packed.data()), packed.size()},
        {packed.size()});
    work.make_scale("work");
    work.set("xxh3", checksum(packed));
  }
  if (file.results) write_arrays(root, *file.results);
  std::string bytes = root.image();
  bytes += std::string(seal_mark) + checksum(bytes);
  return bytes;
}

std::string encode_results(Results results) {
  StudyFile file;
  file.experiment = results.experiment;
  file.results = std::move(results);
  return encode_study_file(file);
}

StudyFile read_study_file(const std::filesystem::path& path, Reading wanted) {
  const auto refuse = [&](const std::string& message) {
    return InputError(Location::in(path.string()), message);
  };
  const auto foreign = [&] {
    return refuse("this is not an entrosim result; give a file that 'entrosim run' wrote");
  };
  if (read_bytes(path, hdf5_signature.size()) != hdf5_signature) throw foreign();
  try {
    const hdf5::Object root = hdf5::Object::open_image(unsealed(read_bytes(path)));
    if (!root.has("entrosim") || root.get<std::string>("format") != "entrosim") throw foreign();
    if (root.get<std::int64_t>("format_version") > format_version) {
      throw refuse(fmt::format("entrosim {} wrote this in a newer format; upgrade to read it",
                               root.get<std::string>("program_version")));
    }
    const hdf5::Object own = root.child("entrosim");
    StudyFile file;
    file.experiment = root.get<std::string>("experiment");
    file.config = root.get<std::string>("config");
    file.complete = root.get<std::int64_t>("complete") != 0;
    for (std::string& build : root.list<std::string>("builds"))
      file.builds.insert(std::move(build));
    file.fingerprint = own.get<std::string>("fingerprint");
    file.shard_count = own.get<std::int64_t>("shard_count");
    if (own.has("shards")) {
      for (const std::int64_t index : own.child("shards").read<std::int64_t>())
        file.shards.insert(index);
    }
    if (wanted != Reading::work && own.has("cases")) file.results = read_arrays(root);
    if (wanted != Reading::results || !file.results) file.work = read_work(own.child("work"));
    return file;
  } catch (const hdf5::Error& error) {
    throw refuse(fmt::format(
        "the file is damaged or cut short ({}); restore it from a copy, or remove it and run again",
        error.what()));
  }
}

}  // namespace entrosim
