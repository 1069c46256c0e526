#include "data_files/reading.hpp"

namespace entrosim::test {
namespace {

TEST(DataHeaders, TrailingCommasAreNoColumn) {
  EXPECT_EQ(columns_in("kind,soil,\noak,wet,\nash,dry,\n"),
            "kind: [oak] [ash] | soil: [wet] [dry]");
}

TEST(DataHeaders, AnUnnamedColumnIsKeptIfItHoldsAnything) {
  EXPECT_EQ(columns_in("x,y,\n0.5,1,7\n1.5,1,2\n"), "x: 0.5 1.5 | y: 1 1 | 3: 7 2");
  EXPECT_EQ(columns_in(",0.5,,1\n,1.5,,1\n"), "2: 0.5 1.5 | 4: 1 1");
}

TEST(DataHeaders, ThatOfAPandasSeriesIsDoubtful) {
  const std::string series = "0\n" + repeated("100.5\n99.25\n", 4);
  EXPECT_THAT(refusal_of(series), AllOf(HasSubstr("data.csv:1:1"), HasSubstr("--header")));
  EXPECT_EQ(table_in(series, with_header(true)).rows(), 8);
  EXPECT_EQ(table_in(series, with_header(false)).rows(), 9);
  EXPECT_EQ(table_in(series + "0\n").rows(), 10);
  EXPECT_EQ(columns_in("0\n1\n3\n7\n15\n"), "1: 0 1 3 7 15");
}

TEST(DataHeaders, NumberedColumnsAreDoubtfulWithoutACorner) {
  EXPECT_THAT(refusal_of("0,1\n" + repeated("0.5,1.5\n", 6)), HasSubstr("--header"));
  EXPECT_THAT(refusal_of("tree,2019,2021\noak,5,3\n", as_counts), HasSubstr("--header"));
  EXPECT_EQ(columns_in(",0,1\n0,0.5,1.5\n1,2.5,3.5\n"), "0: 0.5 2.5 | 1: 1.5 3.5");
  EXPECT_EQ(columns_in(",0,1.5\n0.5,2.5,3.5\n"), "1: _ 0.5 | 2: 0 2.5 | 3: 1.5 3.5");
}

TEST(DataHeaders, NumpysCommentNamesTheColumnsOnlyIfItFits) {
  EXPECT_EQ(columns_in("# x y\n0.5 1\n1.5 1\n"), "x: 0.5 1.5 | y: 1 1");
  EXPECT_EQ(columns_in("# x,y\n0.5,1\n1.5,1\n"), "x: 0.5 1.5 | y: 1 1");
  EXPECT_EQ(columns_in("# points\n0.5 1\n1.5 1\n"), "1: 0.5 1.5 | 2: 1 1");
  EXPECT_EQ(columns_in("# by hand\nx y\n0.5 1\n1.5 1\n"), "x: 0.5 1.5 | y: 1 1");
}

TEST(DataRows, ALastAverageIsASummaryUnlessItIsACategory) {
  EXPECT_THAT(refusal_of("name,x\na,1\nb,3\nAverage,2\n"), HasSubstr("data.csv:4:1: the last row"));
  EXPECT_EQ(table_in("rating,x\nAverage,1\nGood,3\nAverage,2\n").rows(), 3);
}

TEST(DataRows, BlanksMayGroupDigitsOnlyIfEveryRowAllows) {
  EXPECT_THAT(refusal_of("1 234\n2 345\n"), HasSubstr("--delimiter none"));
  EXPECT_EQ(columns_in("1 23\n7 345\n"), "1: 1 7 | 2: 23 345");
}

TEST(RowNames, AreLeftOutWhateverTheyHold) {
  for (const char* saved : {
           ",x\n0,0.5\n4,1.5\n9,3\n",
           ",x\n2024-01-01,0.5\n2024-01-02,1.5\n2024-01-05,3\n",
           "Unnamed: 0,x\n7,0.5\n4,1.5\n9,3\n",
           ",Unnamed: 0,x\n0,7,0.5\n1,4,1.5\n2,9,3\n",
           "\"\",\"x\"\n\"1\",0.5\n\"2\",1.5\n\"3\",3\n",
           "\"x\"\n\"1\" 0.5\n\"2\" 1.5\n\"3\" 3\n",
           "\"x\"\n\"7\" 0.5\n\"2\" 1.5\n\"3\" 3\n",
           "\"x\"\n\"s 1\" 0.5\n\"s 2\" 1.5\n\"s 3\" 3\n",
           "x\na\t0.5\nb\t1.5\nc\t3\n",
           "x\n1 0.5\n2 1.5\n5 3\n",
       }) {
    EXPECT_EQ(columns_in(saved), "x: 0.5 1.5 3") << saved;
    EXPECT_EQ(reading_of(saved), "a header; the row names left out") << saved;
    EXPECT_EQ(columns_in(saved, choosing({"x"})), "x: 0.5 1.5 3") << saved;
  }
}

TEST(RowNames, AreFoundBesideLabels) {
  for (const char* saved :
       {",x\n0,a\n1,b\n2,a\n", "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b\"\n\"3\",\"a\"\n",
        "\"x\"\n\"s1\" \"a\"\n\"s2\" \"b\"\n\"s3\" \"a\"\n"})
    EXPECT_EQ(columns_in(saved), "x: [a] [b] [a]") << saved;
}

TEST(RowNames, ATitleIsNoShortHeader) {
  EXPECT_EQ(columns_in("Notes\nname,kind\na,x\nb,x\n"), "name: [a] [b] | kind: [x] [x]");
  EXPECT_EQ(columns_in("Notes\n0.5,1\n1.5,1\n"), "1: 0.5 1.5 | 2: 1 1");
  const std::string doubtful = "Field notes\n0.5 1 2\n1.5 1 2\n";
  EXPECT_THAT(refusal_of(doubtful), HasSubstr("one name too few"));
  EXPECT_EQ(table_in(doubtful, with_header(false)).columns.size(), 3);
  EXPECT_EQ(columns_in(doubtful, with_header(true)), "Field: 1 1 | notes: 2 2");
}

TEST(RowNumbers, NeedANameOrEnoughRows) {
  EXPECT_EQ(reading_of("id,x\n1,0.5\n2,1.5\n"), "a header; the row numbers in 'id' left out");
  EXPECT_EQ(columns_in("id,x\n1,a\n2,a\n", as_labels), "x: [a] [a]");
  EXPECT_EQ(columns_in("id,x\n1,0.5\n2,1.5\n", choosing({"id", "x"})), "id: 1 2 | x: 0.5 1.5");
  EXPECT_EQ(columns_in("id,x\n1,0.5\n3,1.5\n"), "x: 0.5 1.5");
  EXPECT_EQ(columns_in("t,x\n1,0.5\n2,1.5\n"), "t: 1 2 | x: 0.5 1.5");
  std::string years = "t,x\n";
  for (int year = 2001; year <= 2010; ++year) years += fmt::format("{},0.5\n", year);
  EXPECT_EQ(table_in(years).columns.size(), 1);
}

TEST(RowNumbers, OneColumnAlwaysStays) {
  DataTable table{{{"id", {1, 2, 3}}, {"row", {0, 1, 2}}}};
  leave_out_row_numbers(table);
  EXPECT_EQ(shown(table), "row: 0 1 2");
}

TEST(RowNumbers, IncludeTheIndexThatPandasReadBack) {
  DataTable table{{{"Unnamed: 0", {4, 9, 2}}, {"x", {1, 2, 3}}}};
  leave_out_row_numbers(table);
  EXPECT_EQ(shown(table), "x: 1 2 3");
}

TEST(DataColumns, AreChosenByNameOrNumber) {
  const std::string text = "a,b,b\n0.5,1,2\n1.5,1,2\n";
  EXPECT_EQ(columns_in(text, choosing({"3", "a"})), "b: 2 2 | a: 0.5 1.5");
  EXPECT_THAT(refusal_of(text, choosing({"b"})), HasSubstr("two columns are named"));
  EXPECT_THAT(refusal_of(text, choosing({"a", "1"})), HasSubstr("chosen twice"));
  EXPECT_THAT(refusal_of(text, choosing({"0"})), HasSubstr("from 1 to 3"));
}

TEST(DataColumns, AreMadeFromPoints) {
  EXPECT_EQ(shown(DataTable::of(std::vector<double>{1, 2, 3, 4}, 2)), "0: 1 3 | 1: 2 4");
  EXPECT_THAT(refusal([] { DataTable::of(std::vector<double>{1, 2, 3}, 2); }),
              HasSubstr("whole points"));
  EXPECT_THAT(refusal([] { DataTable::of(std::vector{missing}, 1); }), HasSubstr("NaN"));
}

}  // namespace
}  // namespace entrosim::test
