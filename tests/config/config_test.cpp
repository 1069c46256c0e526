#include <fmt/format.h>
#include <rapidcheck.h>

#include "config/cases.hpp"
#include "config/overrides.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

Node value_of(const std::string& text) { return *yaml("key: " + text).find("key"); }

TEST(Numbers, EverySpellingOfAMillionIsOne) {
  for (const char* text :
       {"1e6", "1_000_000", "10^6", "1000000.0", "10**6", "2e6/2", "'1000000'"}) {
    EXPECT_EQ(read_integer(value_of(text), 1, 1'000'000'000), 1'000'000) << text;
  }
}

TEST(Numbers, OthersAreRefusedWithTheirLine) {
  for (const char* text :
       {"2.5", "-1", "1,000", "010", ".nan", "1/0", "0/0", "x=5", "many", "[1]", "1 000", "0x10"}) {
    EXPECT_THAT(refusal([&] { read_integer(value_of(text), 1, 1'000'000'000); }),
                AllOf(HasSubstr("test.yaml:1:6: "), HasSubstr("; ")))
        << text;
  }
}

TEST(Numbers, CeilAndFloorSnapToWholeNumbers) {
  EXPECT_EQ(evaluate("ceil(n^(1/5))", {{"n", 1e5}}), 10);
  EXPECT_EQ(evaluate("floor(n^(1/3))", {{"n", 1e3}}), 10);
  EXPECT_EQ(evaluate("ceil(n^(1/3))", {{"n", 1001}}), 11);
  EXPECT_EQ(evaluate("-2^2"), -4);
  EXPECT_EQ(evaluate("pi"), 3.141592653589793);
  EXPECT_EQ(evaluate("2/7"), 2.0 / 7);
}

TEST(Grids, PointsAreTheDoublesOneWouldType) {
  const std::vector<double> etas = read_grid(value_of("{from: 0.05, to: 0.95, step: 0.05}"));
  ASSERT_EQ(etas.size(), 19);
  for (std::size_t i = 0; i < etas.size(); ++i)
    EXPECT_EQ(etas[i], std::stod(fmt::format("0.{:02}", 5 * (i + 1))));
  EXPECT_THAT(read_grid(value_of("{from: 0, to: 1, count: 4}")),
              ElementsAre(0, 1.0 / 3, 2.0 / 3, 1));
  EXPECT_THAT(read_grid(value_of("{from: 0.001, to: 1, factor: 10}")),
              ElementsAre(0.001, 0.01, 0.1, 1));
  EXPECT_THAT(read_grid(value_of("{from: 0.01, to: 10, count: 4, scale: log}")),
              ElementsAre(0.01, 0.1, 1, 10));
  EXPECT_THAT(read_integer_grid(value_of("{from: 1, to: 4, factor: 1.4}"), 1, 9),
              ElementsAre(1, 2, 3, 4));
}

TEST(Grids, AnyDecimalGridEndsOnItsLastPoint) {
  EXPECT_TRUE(rc::check([] {
    const int from = *rc::gen::inRange(-5000, 5000);
    const int step = *rc::gen::inRange(1, 500);
    const int steps = *rc::gen::inRange(0, 50);
    const auto grid = read_grid(value_of(
        fmt::format("{{from: {}e-3, to: {}e-3, step: {}e-3}}", from, from + steps * step, step)));
    RC_ASSERT(std::ssize(grid) == steps + 1);
    for (int i = 0; i <= steps; ++i)
      RC_ASSERT(grid[i] == std::stod(fmt::format("{}e-3", from + i * step)));
  }));
}

TEST(Grids, BadOnesAreRefused) {
  const auto message = [](const char* text) { return refusal([&] { read_grid(value_of(text)); }); };
  EXPECT_THAT(message("[1, 2, 1]"), HasSubstr("twice"));
  EXPECT_THAT(message("[]"), HasSubstr("empty"));
  EXPECT_THAT(message("{from: 1, to: 2}"), HasSubstr("one of 'step'"));
  EXPECT_THAT(message("{from: 2, to: 1, step: 1}"), HasSubstr("at least 2"));
  EXPECT_THAT(message("{from: 0, to: 1, step: 1e-300}"), HasSubstr("more than 100,000"));
  EXPECT_THAT(message("{from: 0, to: 1, stpe: 1}"), HasSubstr("did you mean 'step'"));
}

TEST(Yaml, RefusesWhatTheParserLetsPass) {
  const auto message = [](const std::string& text) { return refusal([&] { yaml(text); }); };
  EXPECT_THAT(message("a: 1\nb: 2\na: 3"), AllOf(HasSubstr(":3:1:"), HasSubstr("first on line 1")));
  EXPECT_THAT(message("a: 1\n---\nb: 2"), HasSubstr("second document"));
  EXPECT_THAT(message("a:\nb: 2"), AllOf(HasSubstr(":1:1:"), HasSubstr("no value")));
  EXPECT_THAT(message("a: \xff"), HasSubstr("UTF-8"));
  EXPECT_THAT(message("a:\n\tb: 1"), HasSubstr("tabs"));
  EXPECT_THAT(message("a: &x [*x]"), HasSubstr("alias"));
  EXPECT_THAT(message(std::string(600, '[')), HasSubstr("nest"));
  EXPECT_THAT(message(","), HasSubstr("malformed"));
  EXPECT_THAT(message("# nothing"), HasSubstr("nothing in it"));
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 25; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(message(bomb), HasSubstr("expands"));
}

TEST(Yaml, AliasesAndMergeKeysWork) {
  EXPECT_EQ(yaml_line(yaml("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}")),
            "{a: {p: 1, q: 2}, b: {q: 3, p: 1}}");
}

TEST(Yaml, AnyTextSurvivesBeingStored) {
  const std::vector<std::string> pieces{"a", " ", "\"", "'",  ":", "#", "null", "~", "[",
                                        "{", ",", "\\", "\n", "é", "-", "*",    "&", "1"};
  EXPECT_TRUE(rc::check([&] {
    const std::string text =
        join(*rc::gen::resize(
                 6, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))),
             "");
    Node config = yaml("a: {b: 1}\nc: 2");
    config.find("a")->put(Node::scalar("k" + text, text, {}));
    config.find("c")->text = text;
    const Node back = yaml(yaml_text(config));
    RC_ASSERT(back.find("c")->text == text);
    RC_ASSERT(back.find("a")->find("k" + text)->text == text);
  }));
}

std::string with_set(const std::string& config, const std::string& assignment) {
  Node node = yaml(config);
  apply_override(node, assignment);
  return yaml_line(node);
}

TEST(Overrides, EditOneLeafInEveryCaseOrInOne) {
  const std::string config = "{d: {x: 1, y: 2}, cases: {A: {d: {x: 3}}, B: {n: 4}}}";
  EXPECT_EQ(with_set(config, "d.x=9"), "{d: {x: 9, y: 2}, cases: {A: {d: {x: 9}}, B: {n: 4}}}");
  EXPECT_EQ(with_set(config, "cases.B.d.x=9"),
            "{d: {x: 1, y: 2}, cases: {A: {d: {x: 3}}, B: {n: 4, d: {x: 9, y: 2}}}}");
  EXPECT_EQ(with_set(config, "cases.A=null"), "{d: {x: 1, y: 2}, cases: {B: {n: 4}}}");
  EXPECT_EQ(with_set("{d: normal}", "d.sd=2"), "{d: {type: normal, sd: 2}}");
  EXPECT_EQ(with_set("{e: [a, {k: 1}]}", "e.1.k=2"), "{e: [a, {k: 2}]}");
  EXPECT_THAT(refusal([&] { with_set(config, "cases.C.n=1"); }), HasSubstr("no case 'C'"));
  EXPECT_THAT(refusal([&] { with_set(config, "n"); }), HasSubstr("KEY=VALUE"));
}

TEST(Overrides, AreNeverUndoneByASweep) {
  EXPECT_EQ(with_set("{sweep: {d.x: [1, 2]}}", "d.x=5"), "{sweep: {d.x: [5]}}");
  EXPECT_EQ(with_set("{sweep: {d: [a, b]}}", "d.x=5"),
            "{sweep: {d: [{type: a, x: 5}, {type: b, x: 5}]}}");
  EXPECT_EQ(with_set("{n: 1}", "sweep.d.x=[1, 2]"), "{n: 1, sweep: {d.x: [1, 2]}}");
}

TEST(Cases, ReplaceKeysWholeAndSweepTheProduct) {
  const auto cases = read_cases(
      yaml("d: {x: 1, y: 2}\nsweep: {d.x: [0.5, 1/4], m: {from: 2, to: 8, factor: 2}, n: [7]}\n"
           "cases: {A: {d: {z: 3}}}"),
      std::vector<std::string>{"n"});
  ASSERT_EQ(cases[0].points(), 6);
  EXPECT_EQ(cases[0].describe(4), "d.x=0.25, m=4");
  EXPECT_EQ(yaml_line(cases[0].settings(4)), "{d: {z: 3, x: 1/4}, n: [7], m: 4}");
}

}  // namespace
}  // namespace entrosim::test
