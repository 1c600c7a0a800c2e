#include "io/tables/read.hpp"
#include "tests/harness/harness.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <bit>

using namespace fovea::tables;
using harness::contains;
using Cells = std::vector<std::string>;

namespace {

/// A workbook with the least that ECMA-376 asks for. Its sheets are "Sheet1" and so on.
harness::path xlsx(const harness::Scratch& scratch, const std::vector<std::string>& sheets) {
    std::map<std::string, std::string> parts{
        {"xl/sharedStrings.xml",
         R"(<x:sst xmlns:x="main"><x:si><x:t>image</x:t></x:si><x:si><x:r><x:rPr><x:b/></x:rPr><x:t>no</x:t></x:r>)"
         R"(<x:r><x:t xml:space="preserve"> </x:t></x:r><x:r><x:t>DR</x:t></x:r><x:rPh><x:t>hint</x:t></x:rPh></x:si></x:sst>)"},
        {"xl/styles.xml", R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0000"/></numFmts>)"
                          R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>)"}};
    std::string tabs;
    std::string links = R"(<Relationship Id="a" Type="r/sharedStrings" Target="sharedStrings.xml"/>)"
                        R"(<Relationship Id="b" Type="r/styles" Target="/xl/styles.xml"/>)";
    for (std::size_t i = 1; i <= sheets.size(); ++i) {
        tabs += fmt::format(R"(<sheet name="Sheet{0}" r:id="s{0}"/>)", i);
        links += fmt::format(R"(<Relationship Id="s{0}" Type="r/worksheet" Target="worksheets/{0}.xml"/>)", i);
        parts[fmt::format("xl/worksheets/{}.xml", i)] = "<worksheet>" + sheets[i - 1] + "</worksheet>";
    }
    parts["xl/workbook.xml"] = "<workbook><sheets>" + tabs + "</sheets></workbook>";
    parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";

    harness::path file = scratch / "book.xlsx";
    zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, xml] : parts)
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
    REQUIRE(zip_close(archive) == 0);
    return file;
}

std::string one_row(const std::string& cells) {
    return "<sheetData><row>" + cells + "</row></sheetData>";
}

template <class Number> std::string little_endian(Number number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    return {bytes.begin(), bytes.end()};
}

std::string words(std::initializer_list<std::uint16_t> numbers) {
    std::string bytes;
    for (const std::uint16_t number : numbers) bytes += little_endian(number);
    return bytes;
}

/// A record of BIFF, as OpenOffice's "Excel File Format" describes it.
std::string record(std::uint16_t type, const std::string& body) {
    return words({type, static_cast<std::uint16_t>(body.size())}) + body;
}

/// [MS-CFB]: a header, the table of successors, the directory, and eight sectors that hold the stream.
std::string compound_file(std::string stream) {
    const auto integers = [](std::initializer_list<std::int32_t> numbers) {
        std::string bytes;
        for (const std::int32_t number : numbers) bytes += little_endian(number);
        return bytes;
    };
    const auto entry = [&](std::string_view name, char type, std::int32_t child, std::int32_t first,
                           std::int32_t size) {
        std::string bytes(64, '\0');
        for (std::size_t i = 0; i < name.size(); ++i) bytes[2 * i] = name[i];
        return bytes + little_endian<std::uint16_t>(2 * name.size() + 2) + type + '\1' + integers({-1, -1, child}) +
               std::string(36, '\0') + integers({first, size, 0});
    };
    std::string file = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + std::string(16, '\0') +
                       words({0x3e, 3, 0xfffe, 9, 6, 0, 0, 0}) + integers({0, 1, 1, 0, 4096, -2, 0, -2, 0, 0});
    file.resize(512, '\xff');
    file += integers({-3, -2, 3, 4, 5, 6, 7, 8, 9, -2});
    file.resize(1024, '\xff');
    file += entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096) + std::string(256, '\0');
    stream.resize(4096);
    return file + stream;
}

} // namespace

TEST_CASE("the cells of an .xlsx read as they are shown") {
    const harness::Scratch scratch;
    const Sheet sheet = read_sheet(xlsx(
        scratch, {one_row(R"(<c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="inlineStr"><is><t>a &amp; b</t></is></c>)"
                          R"(<c t="str"><f>A1</f><v>image</v></c><c><f>1+1</f><v>2</v></c><c s="1"><v>7</v></c>)"
                          R"(<c><v>0.30000000000000004</v></c><c><v>1.2345678901E+12</v></c><c t="b"><v>1</v></c>)"
                          R"(<c r="K1" t="e"><v>#N/A</v></c><c r="XFD1" s="1"/>)")}));
    CHECK(sheet.rows.at(0).cells ==
          Cells{"image", "no DR", "a & b", "image", "2", "0007", "0.3", "1234567890100", "TRUE", "", "#N/A"});
}

TEST_CASE("a cell merged over several rows belongs to each") {
    const harness::Scratch scratch;
    const Sheet sheet =
        read_sheet(xlsx(scratch, {R"(<sheetData><row r="3"><c><v>17</v></c><c><v>1</v></c></row>)"
                                  R"(<row r="4"><c r="B4"><v>2</v></c></row><row r="5"><c r="B5"><v>3</v></c></row>)"
                                  R"(</sheetData><mergeCells><mergeCell ref="A3:A4"/></mergeCells>)"}));
    CHECK(sheet.rows.at(1).line == 4);
    CHECK(sheet.rows.at(1).cells == Cells{"17", "2"});
    CHECK(sheet.rows.at(2).cells == Cells{"", "3"});
}

TEST_CASE("of several sheets with content, one must be named") {
    const harness::Scratch scratch;
    CHECK(read_sheet(xlsx(scratch, {"<sheetData/>", one_row("<c><v>1</v></c>")})).rows.at(0)[0] == "1");
    const harness::path file = xlsx(scratch, {one_row("<c><v>1</v></c>"), one_row("<c><v>2</v></c>")});
    CHECK(read_sheet(file, "sheet2").rows.at(0)[0] == "2");
    CHECK(harness::refusal([&] { read_sheet(file); }) == contains("several sheets: \"Sheet1\", \"Sheet2\""));
    CHECK(harness::refusal([&] { read_sheet(file, "Grades"); }) == contains("no sheet \"Grades\""));
}

TEST_CASE("a broken workbook gets its cause") {
    const harness::Scratch scratch;
    const auto refusal = [](const harness::path& file) { return harness::refusal([&] { read_sheet(file); }); };
    CHECK(refusal(xlsx(scratch, {one_row(R"(<c r="A1"><f>1+1</f><v/></c>)")})) ==
          contains("A1 has never been calculated"));
    CHECK(refusal(xlsx(scratch, {one_row(R"(<c t="s"><v>9</v></c>)")})) == contains("damaged"));
    CHECK(refusal(xlsx(scratch, {"<sheetData>"})) == contains("damaged"));
    CHECK(refusal(scratch.write("cut.xlsx", harness::read(scratch / "book.xlsx").substr(0, 300))) ==
          contains("truncated"));
    CHECK(refusal(scratch.write("cut.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")) == contains("damaged"));
    CHECK(refusal(scratch.write("page.xls", "<html><table>")) == contains("web page"));
    CHECK(refusal(scratch.write("lfs.csv", "version https://git-lfs.github.com/spec/v1\n")) ==
          contains("git lfs pull"));
}

TEST_CASE("an .xls gives its text and numbers") {
    const harness::Scratch scratch;
    const auto text = [](std::uint16_t row, std::uint16_t column, const std::string& cell) {
        return record(0x204, words({row, column, 0, static_cast<std::uint16_t>(cell.size())}) + cell);
    };
    const std::string bytes = record(0x409, words({0, 0x10, 0})) + record(0x42, words({1252})) +
                              record(0x200, words({0, 2, 0, 2, 0})) + text(0, 0, "image") + text(0, 1, "grade") +
                              text(1, 0, "\xe9.png") + record(0x203, words({1, 1, 0}) + little_endian(2.0)) +
                              record(0xa, "");
    const Table table = read(scratch.write("old.xls", bytes));
    CHECK(table.header() == Cells{"image", "grade"});
    CHECK(table.rows().at(0).cells == Cells{"é.png", "2"});
}

TEST_CASE("an .xls gives the cached values of its formulas") {
    const harness::Scratch scratch;
    const auto beginning = [](std::uint16_t kind) { return record(0x809, words({0x600, kind, 0, 0, 0, 0, 0, 0})); };
    const auto formula = [](std::uint16_t column, const std::string& result) {
        return record(0x06, words({0, column, 0}) + result + words({0, 0, 0, 0}));
    };
    constexpr std::uint16_t sheet_offset = 43;
    const std::string text = words({0, 0, 0, 0xffff});
    const std::string stream = beginning(5) + record(0x42, words({1200})) +
                               record(0x85, words({sheet_offset, 0, 0, 1}) + 'S') + record(0xa, "") + beginning(0x10) +
                               record(0x200, words({0, 0, 1, 0, 0, 4, 0})) + formula(0, little_endian(2.5)) +
                               formula(1, text) + record(0x207, words({2}) + '\0' + "d\xe9") + formula(2, text) +
                               record(0x207, words({1}) + '\1' + words({0x416})) +
                               formula(3, words({1, 1, 0, 0xffff})) + record(0xa, "");
    CHECK(read_sheet(scratch.write("book.xls", compound_file(stream))).rows.at(0).cells ==
          Cells{"2.5", "dé", "Ж", "TRUE"});
}

TEST_CASE("a table is read by its content, not by its extension") {
    const harness::Scratch scratch;
    CHECK(read(scratch.write("export.xls", "image\tgrade\na.png\t2\n")).rows().at(0).cells == Cells{"a.png", "2"});
}
