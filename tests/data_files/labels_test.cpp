#include "data_files/reading.hpp"

namespace entrosim::test {
namespace {

TEST(DataLabels, AreComparedAsText) {
  EXPECT_EQ(columns_in("word\n001\n01\n1\n01\n", as_labels), "word: [001] [01] [1] [01]");
  EXPECT_EQ(columns_in("code\n1.1\n1.10\n1\n1.0\n", as_labels), "code: [1.1] [1.10] [1] [1.0]");
  EXPECT_EQ(columns_in("9007199254740993\n9007199254740992\n", as_labels),
            "1: [9007199254740993] [9007199254740992]");
  EXPECT_EQ(columns_in("X\n1\n2\n3\nX\n", as_labels), "1: [X] [1] [2] [3] [X]");
  EXPECT_EQ(columns_in("a,b\n1,01\n1,02\n", as_labels), "a: [1] [1] | b: [01] [02]");
}

TEST(DataLabels, AWholeNumberSpeltInTwoWaysIsDoubtful) {
  EXPECT_THAT(refusal_of("x\n1\n2.0\n1.0\n", as_labels),
              AllOf(HasSubstr("data.csv:4:1: '1' and '1.0'"), HasSubstr("in quotes")));
  EXPECT_EQ(columns_in("x\n\"1\"\n2.0\n\"1.0\"\n", as_labels), "x: [1] [2.0] [1.0]");
  EXPECT_EQ(columns_in("x\n1.0\n2.0\n1.0\n", as_labels), "x: [1.0] [2.0] [1.0]");
}

TEST(DataLabels, AWordAmongNumbersPointsToDiscrete) {
  EXPECT_THAT(refusal_of("chrom\n1\n2\n3\nX\n"),
              AllOf(HasSubstr("data.csv:5:1: 'X'"), HasSubstr("--discrete")));
}

TEST(DataLabels, NoBreakSpacesAreSpaces) {
  const DataTable table =
      table_in("kind,soil\nRed\u00a0oak,dry\nRed oak\u00a0,dry\n\u00a0Red oak,dry\n");
  EXPECT_THAT(table.columns[0].labels, ElementsAre("Red oak"));
}

TEST(DataLabels, ThoseThatLookAlikeArePointedOut) {
  EXPECT_EQ(reading_of("kind\noak\nOak.\noak\n"),
            "a header; 'oak' and 'Oak.' taken for different labels");
  EXPECT_EQ(reading_of("genotype\nAA\nAa\naa\n"), "a header");
}

TEST(DataLabels, QuotesMayHoldAnything) {
  EXPECT_EQ(columns_in("name,x\n\"a,\n\"\"b\"\"\",\"1.5\"\n\"Big\" Joe,2\n5\" nail,3\n"),
            "name: [a,\n\"b\"] [\"Big\" Joe] [5\" nail] | x: 1.5 2 3");
}

TEST(DataLabels, MayHoldAnotherDelimiter) {
  EXPECT_EQ(columns_in("taxon,n\nk;p,5\nk;q,7\n"), "taxon: [k;p] [k;q] | n: 5 7");
  EXPECT_EQ(columns_in("town n\n\"York, PA\" 5\n\"Rome, GA\" 7\n"),
            "town: [York, PA] [Rome, GA] | n: 5 7");
}

TEST(DataLabels, TagsAndColoursAreNotComments) {
  EXPECT_EQ(columns_in("#f00\n#0f0\n#f00\n"), "1: [#f00] [#0f0] [#f00]");
  EXPECT_EQ(columns_in("# by hand\n#a\nb\n#a\n"), "1: [#a] [b] [#a]");
  EXPECT_EQ(columns_in("#f00,1.5\n#0f0,2.5\n"), "1: [#f00] [#0f0] | 2: 1.5 2.5");
}

TEST(DataGroups, AreLabelsInOrderOfFirstAppearance) {
  const std::string text = "site,x\n10,0.5\n02,1.5\nNA,3\n10,2.5\n";
  const DataTable table = table_in(text, grouped_by("site"));
  EXPECT_EQ(shown(table), "x: 0.5 1.5 3 2.5");
  EXPECT_EQ(shown(*table.groups), "site: [10] [02] _ [10]");
  EXPECT_THAT(table.groups->labels, ElementsAre("10", "02"));
  EXPECT_EQ(columns_in(text, grouped_by("1", choosing({"x", "site"}))),
            "x: 0.5 1.5 3 2.5 | site: 10 2 _ 10");
  EXPECT_THAT(refusal_of("site\na\na\n", grouped_by("site")), HasSubstr("no column besides"));
  EXPECT_THAT(refusal_of(text, grouped_by("sit")), HasSubstr("did you mean 'site'?"));
}

TEST(MissingData, QuotesProtectALabelButNotANumber) {
  const std::string text = "region,x\nEU,\"1\"\nNA,\"NA\"\n\"NA\",3\nNA,\n";
  EXPECT_EQ(columns_in(text), "region: [EU] _ [NA] _ | x: 1 _ 3 _");
  EXPECT_EQ(reading_of(text, choosing({"region"})),
            "a header; 'NA' taken for missing 2 times, which --missing '' keeps as a label; "
            "'NA' in quotes kept as a label in 'region', unless --missing names it");
  EXPECT_EQ(columns_in(text, choosing({"region"}, with_missing({"NA"}))), "region: [EU] _ _ _");
  EXPECT_EQ(reading_of(text, choosing({"x"})),
            "a header; 1 empty field taken for missing; 'NA' taken for missing once");
}

TEST(MissingData, GivenTokensReplaceTheUsualOnesOnlyAmongLabels) {
  const std::string text = "region,x\nEU,-999.0\nNA,NA\nnone,2\n-999,-999\nEU,none\nEU,3\n";
  EXPECT_EQ(columns_in(text, with_missing({"-999", "none"})),
            "region: [EU] [NA] _ _ [EU] [EU] | x: _ _ 2 _ _ 3");
  for (const auto& nothing : {std::vector<std::string>{}, {""}})
    EXPECT_EQ(columns_in("a,b\nNA,x\n,x\nEU,x\n", with_missing(nothing)),
              "a: [NA] _ [EU] | b: [x] [x] [x]");
  EXPECT_EQ(columns_in("x\n9\n09\n9.0\n1\n", with_missing({"9"}, as_labels)), "x: _ [09] _ [1]");
  EXPECT_EQ(columns_in("x;y\n-999,0;1\n0,5;1\n", with_missing({"-999"})), "x: _ 0.5 | y: 1 1");
  EXPECT_EQ(columns_in("1.5\ninf\n2.5\n", with_missing({"inf"})), "1: 1.5 _ 2.5");
}

TEST(MissingData, NullAndNanAreWordsAmongWords) {
  EXPECT_EQ(columns_in("the\nnull\nnan\n-\nthe\n"), "1: [the] [null] [nan] [-] [the]");
  EXPECT_EQ(columns_in("1\nnull\nnan\n-\n2\n"), "1: 1 _ _ _ 2");
  EXPECT_EQ(columns_in("1\nnan\n2\n", as_labels), "1: [1] _ [2]");
}

TEST(MissingData, ALoneEmptyQuoteIsARow) { EXPECT_EQ(columns_in("x\n1\n\"\"\n\n2\n"), "x: 1 _ 2"); }

}  // namespace
}  // namespace entrosim::test
