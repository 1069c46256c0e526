#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "core/text.hpp"
#include "data/data_file.hpp"
#include "support/support.hpp"

namespace entrosim::test {

/// Reads a file that holds `text`.
inline DataTable table_in(const std::string& text, DataRequest request = {}) {
  const auto folder =
      std::filesystem::path(testing::TempDir()) / fmt::format("entrosim-{}", getpid());
  std::filesystem::create_directories(folder);
  const std::shared_ptr<void> cleanup(nullptr, [&](void*) { std::filesystem::remove_all(folder); });
  request.path = folder / "data.csv";
  std::ofstream(request.path, std::ios::binary) << text;
  return read_data(request);
}

/// Such as "x: 1 2.5 _" or "kind: [oak] [ash] _", where _ is a missing value.
inline std::string shown(const Column& column) {
  std::string text = column.name + ":";
  for (const double value : column.values) {
    text += std::isnan(value)     ? " _"
            : column.has_labels() ? " [" + column.labels.at(static_cast<std::size_t>(value)) + "]"
                                  : " " + number_text(value);
  }
  return text;
}

inline std::string shown(const DataTable& table) {
  return join(mapped(table.columns, [](const Column& column) { return shown(column); }), " | ");
}

inline std::string columns_in(const std::string& text, const DataRequest& request = {}) {
  return shown(table_in(text, request));
}

inline std::string reading_of(const std::string& text, const DataRequest& request = {}) {
  return join(table_in(text, request).reading, "; ");
}

inline std::string refusal_of(const std::string& text, const DataRequest& request = {}) {
  return refusal([&] { table_in(text, request); });
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

inline const DataRequest as_labels{.path = "", .as_labels = true};
inline const DataRequest as_counts{.path = "", .as_counts = true};

inline DataRequest choosing(std::vector<std::string> columns, DataRequest request = {}) {
  request.columns = std::move(columns);
  return request;
}

inline DataRequest grouped_by(std::string column, DataRequest request = {}) {
  request.by = std::move(column);
  return request;
}

inline DataRequest with_missing(std::vector<std::string> tokens, DataRequest request = {}) {
  request.missing = std::move(tokens);
  return request;
}

inline DataRequest with_header(bool header, DataRequest request = {}) {
  request.hints.header = header;
  return request;
}

inline DataRequest transposing(DataRequest request = {}) {
  request.transpose = true;
  return request;
}

}  // namespace entrosim::test
