#pragma once

#include "data/text/column_reader.hpp"
#include "data/text/text_layout.hpp"
#include "data/text/text_stream.hpp"

namespace entrosim {

/// The last row of a file.
struct LastRow {
  std::int64_t line = 0;
  std::string label;
  std::int64_t statistics = 0;  // how many rows have a label such as "Average"
};

/// A table in delimited text, as rows of fields. Failures throw InputError.
class TextFile {
 public:
  /// A row of the table's width, and the line on which it starts.
  using Visitor = std::function<void(std::int64_t line, std::span<const Field> fields)>;

  /// `request` outlives it.
  TextFile(const DataRequest& request, const Location& file);

  /// Its first rows last only until the text is held or visited.
  const TextLayout& layout() const { return layout_; }
  FileContext& context() { return context_; }
  const LastRow& last_row() const { return last_row_; }

  /// A guess from the first rows, on the high side.
  std::size_t likely_rows() const;

  /// Keeps all of the text, so that fields stay valid and rows can be visited more than once.
  void hold_whole();
  /// Refuses a ragged row and an unclosed quote.
  void for_each_data_row(const Visitor& visit);

  /// These refuse before memory runs out. The second also tells of the progress now and then.
  void expect_columns(std::size_t count);
  void count_values(std::size_t count);

 private:
  bool is_data(std::int64_t line, std::span<const Field> fields) const;
  void require_room() const;

  const DataRequest& request_;
  TextStream stream_;
  TextLayout layout_;
  FileContext context_;
  LastRow last_row_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t values_ = 0;
};

/// A column for each chosen row of the text. Throws InputError.
DataTable read_rows_as_columns(TextFile& text, const DataRequest& request);

}  // namespace entrosim
