#include "io/tables/read.hpp"
#include "io/tables/text.hpp"
#include "tests/harness/harness.hpp"

#include <fovea/random.hpp>

using namespace fovea::tables;
using namespace std::string_literals;
using harness::contains;

namespace {

Table parse(std::string_view bytes, const std::vector<std::string>& columns = {"score", "label"}) {
    return read(parse_csv(bytes, "scores.csv"), columns);
}

std::vector<double> scores(std::string_view bytes) {
    const Table table = parse(bytes, {"score"});
    return table.numbers(table.column("score"));
}

doctest::String refusal(std::string_view bytes) {
    return harness::refusal([&] { scores(bytes); });
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text)
        for (const bool high : {big_endian, !big_endian}) bytes += static_cast<char>(high ? unit / 256 : unit % 256);
    return bytes;
}

} // namespace

TEST_CASE("a table reads the same however it was saved") {
    const std::u16string wide = u"score\tlabel\r\n0.25\tsévère\r\n-1.5\t€\r\n";
    for (const std::string& bytes : {
             "score,label\n0.25,sévère\n-1.5,€\n"s,
             "score,label\r\n0.25,sévère\r\n-1.5,€"s,
             "score,label\r0.25,sévère\r-1.5,€\r\x1a"s,
             "\ufeffscore;label\n0,25;sévère\n-1,5;€\n"s,
             "sep=;\r\nscore;label\r\n0,25;sévère\r\n-1,5;€\r\n"s,
             "score\tlabel\n2.5E-1\tsévère\n\u22121.5\t€\n"s,
             "score,label,note\n0.25,sévère,tr\xe8s\n-1.5,€,\x80\n"s,
             "\"score\", \"label\"\n\"0,25\", \"sévère\"\n\"-1,5\",\"€\"\n"s,
             "\nscore,label\n\n0.25,sévère\n,\n  \n-1.5,€\n,\n"s,
             "Scores of May\nExported by,Ann\n\nscore,label\n0.25,sévère\n-1.5,€\n"s,
             "Scores; May, 2024\nscore;label\n0,25;sévère\n-1,5;€\n"s,
             "score|label\n0.25|sévère\n-1.5|€\n"s,
             "score,label,,,\n0.25,sévère,,,\n-1.5,€,,,\n"s,
             ",score,label\n0,0.25,sévère\n1,-1.5,€\n"s,
             " Label\u00a0,SCORE \n sévère , 0.25\n€\u00a0,-1.5\n"s,
             "\xff\xfe" + utf16(wide, false),
             "\xfe\xff" + utf16(wide, true),
         }) {
        CAPTURE(bytes);
        const Table table = parse(bytes);
        REQUIRE(table.numbers(table.column("score")) == std::vector{0.25, -1.5});
        CHECK(table.rows()[0][table.column("label")] == "sévère");
        CHECK(table.rows()[1][table.column("label")] == "€");
    }
}

TEST_CASE("a quoted cell keeps separators, quotes and line breaks, and later lines keep their numbers") {
    const Table table = parse("score,label\n1,\"a, \"\"b\"\";\nc\"\n2,5\" disc\n");
    CHECK(table.rows()[0][1] == "a, \"b\";\nc");
    CHECK(table.rows()[1][1] == "5\" disc");
    CHECK(table.place(table.rows()[1]) == "scores.csv:4");
}

TEST_CASE("text that was shielded from a spreadsheet reads as it was meant") {
    const Table table = parse("score,label\n1,'=1+1\n2,=\"007\"\n3,'tis\n");
    CHECK(table.rows()[0][1] == "=1+1");
    CHECK(table.rows()[1][1] == "007");
    CHECK(table.rows()[2][1] == "'tis");
}

TEST_CASE("a single column may have decimal commas") {
    CHECK(scores("score\n0,25\n3\n-1,5\n") == std::vector{0.25, 3.0, -1.5});
}

TEST_CASE("a number that has two readings is refused") {
    CHECK(refusal("score,label\n\"1,234\",1\n7,0\n") == contains("scores.csv:2: the comma in \"1,234\" may mark"));
    CHECK(refusal("score;label\n0,5;1\n1.234;0\n") == contains("\"1.234\" in line 3 has a point"));
    CHECK(refusal("score,label\n0,25,1\n0,5,0\n") == contains("scores.csv:2: this row has 3 cells"));
    CHECK(scores("score;label\n1,234;1\n") == std::vector{1.234});
}

TEST_CASE("what is not a finite number is named with its line") {
    for (const std::string cell : {"", "nan", "inf", "12%", "1.234,5", "0x1", "1e999"})
        CHECK(refusal("score;label\n1;0\n" + cell + ";1\n") == contains("scores.csv:3: \"" + cell + '"'));
}

TEST_CASE("a broken table gets its cause") {
    CHECK(refusal("") == contains("no rows of data"));
    CHECK(refusal("score,label\n") == contains("no rows of data"));
    CHECK(refusal("Title\nvalue,label\n1,0\n") ==
          contains("no column \"score\"\nits columns are \"value\", \"label\""));
    CHECK(refusal("score,score\n1,0\n") == contains("columns 1 and 2 are both called \"score\""));
    CHECK(refusal("score,label\n1,\"a\n2,b\n") == contains("scores.csv:2: a quote opens here and never closes"));
    CHECK(refusal("score,label\n1,\"a\n2,\"b\"\n") == contains("scores.csv:2: a quote opens here and closes in"));
    CHECK(refusal("\x89PNG\r\n\x1a\n\0\0\0"s) == contains("binary data"));
    CHECK(refusal(utf16(u"score\n1", false)) == contains("UTF-16 without a byte order mark"));
    CHECK(harness::refusal([] { parse("score,label\n1,s\xe9v\xe8re\n"); }) == contains("is not in UTF-8"));
    CHECK(refusal("\xff\xfe" + utf16(u"score\n1", false) + 'x') == contains("its text is damaged, or is not UTF-16LE"));
}

TEST_CASE("a table of over ten million rows is refused") {
    std::string bytes = "1\n";
    while (bytes.size() < 2 * max_rows) bytes += bytes;
    CHECK(refusal(bytes) == contains("limit of 10 million rows"));
}

TEST_CASE("folding ignores case and spacing beyond ASCII") {
    CHECK(folded(" SÉVÈRE \u00a0 Норма\tΑ ") == "sévère норма α");
    CHECK(folded("E\u0301\uff12") == "é2");
}

TEST_CASE("any jumble of a table's characters is read or refused") {
    constexpr std::string_view letters = "\"\",,;\t\n\r 1.a='\xe9\xff\xfe";
    fovea::Random random(1);
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
        std::string bytes = round % 2 == 0 ? "score\n" : "";
        for (std::size_t i = random.below(12); i > 0; --i) bytes += letters[random.below(letters.size())];
        refused += refusal(bytes).size() > 0 ? 1 : 0;
    }
    CHECK(refused > 1500);
}
