#include "data/netcdf_conventions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/text.hpp"

namespace entrosim {
namespace {

std::string attribute_text(const hdf5::Object& object, const std::string& name) {
  return join(object.spelled(name), " ");
}

std::vector<double> attribute_numbers(const hdf5::Object& object, const std::string& name) {
  std::vector<double> numbers;
  for (const std::string& text : object.spelled(name)) {
    if (const auto number = plain_number<double>(text)) numbers.push_back(*number);
  }
  return numbers;
}

double attribute_or(const hdf5::Object& object, const std::string& name, double otherwise) {
  const std::vector<double> numbers = attribute_numbers(object, name);
  return numbers.empty() ? otherwise : numbers[0];
}

/// A code such as -999.9 or 1e20 may have been stored in single precision.
bool matches_code(double value, double code) {
  const bool is_exact = code == std::floor(code) && std::abs(code) < 0x1p53;
  return value == code || (!is_exact && value == static_cast<float>(code));
}

/// The stored numbers that the file calls missing, by the name of the attribute that says so.
std::multimap<std::string, double> declared_codes(const hdf5::Object& variable,
                                                  const hdf5::Object& root) {
  std::multimap<std::string, double> codes;
  for (const char* name : {"_FillValue", "missing_value"}) {
    for (const double code : attribute_numbers(variable, name)) codes.emplace(name, code);
  }
  // netCDF fills what was never written with an extreme of the type, but bytes have none to spare.
  if (!codes.contains("_FillValue") && !root.spelled("_NCProperties").empty()) {
    if (const double fill = variable.fill_value(); std::abs(fill) > UINT8_MAX)
      codes.emplace("netCDF's default fill value", fill);
  }
  return codes;
}

}  // namespace

std::vector<std::string> data_variables(const hdf5::Object& root) {
  std::vector<std::string> variables;
  std::set<std::string> coordinates;
  for (const std::string& path : root.datasets()) {
    const hdf5::Object dataset = root.child(path);
    if (attribute_text(dataset, "NAME").starts_with("This is a netCDF dimension but not")) continue;
    variables.push_back(path);
    if (dataset.shape().empty() || attribute_text(dataset, "CLASS") == "DIMENSION_SCALE")
      coordinates.insert(path);
    const std::string group = path.substr(0, path.rfind('/') + 1);
    for (const char* reference : {"coordinates", "bounds"}) {
      for (const std::string& name : split(attribute_text(dataset, reference), " "))
        coordinates.insert(group + name);
    }
  }
  const auto is_coordinate = [&](const std::string& path) { return coordinates.contains(path); };
  if (!std::ranges::all_of(variables, is_coordinate)) std::erase_if(variables, is_coordinate);
  return variables;
}

std::vector<std::string> decode_values(std::span<double> values, const hdf5::Object& variable,
                                       const hdf5::Object& root, MissingValues& tokens) {
  std::vector<std::string> phrases;
  const auto mask = [&](const auto& is_missing) {
    const std::int64_t times = std::ranges::count_if(values, is_missing);
    std::ranges::replace_if(values, is_missing, missing);
    return times;
  };
  const auto mask_given_codes = [&] {
    for (const double code : tokens.codes()) {
      if (const auto times = mask([&](double x) { return matches_code(x, code); }))
        tokens.count(number_text(code), times, false);
    }
  };

  for (const auto& [source, code] : declared_codes(variable, root)) {
    if (const auto times = mask([own = code](double x) { return matches_code(x, own); }))
      phrases.push_back(
          fmt::format("{} equal to {} taken for missing", counted(times, "value"), source));
  }
  std::vector<double> range = attribute_numbers(variable, "valid_range");
  if (range.size() != 2)
    range = {attribute_or(variable, "valid_min", -infinity),
             attribute_or(variable, "valid_max", infinity)};
  if (const auto times = mask([&](double x) { return x < range[0] || x > range[1]; }))
    phrases.push_back(counted(times, "value") + " outside the valid range taken for missing");
  mask_given_codes();

  const double scale = attribute_or(variable, "scale_factor", 1);
  const double offset = attribute_or(variable, "add_offset", 0);
  if (scale != 1) phrases.push_back(fmt::format("scale_factor {:.7g} applied", scale));
  if (offset != 0) phrases.push_back(fmt::format("add_offset {:.7g} applied", offset));
  if (scale != 1 || offset != 0) {
    for (double& value : values) value = value * scale + offset;
    mask_given_codes();  // the user may know them in either form
  }
  return phrases;
}

}  // namespace entrosim
