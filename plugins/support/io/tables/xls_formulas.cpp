// FreeXL reads a formula's cell as empty, so its cached value is taken from the records here ([MS-XLS] 2.4.127).
#include "io/tables/compound_file.hpp"
#include "io/tables/encoding.hpp"
#include "io/tables/text.hpp"
#include "io/tables/workbook.hpp"

#include <bit>

namespace fovea::tables {
namespace {

enum RecordType : std::uint16_t {
    formula = 0x06,
    end = 0x0a,
    code_page = 0x42,
    sheet = 0x85,
    string = 0x207,
    beginning = 0x809
};

struct Record {
    std::uint64_t type = 0;
    std::string_view body;
};

Record take_record(std::string_view& rest) {
    const Record record{field_at(rest, 0, 2), rest.substr(4, field_at(rest, 2, 2))};
    rest.remove_prefix(4 + record.body.size());
    return record;
}

/// A text follows in a record of its own.
std::string result_of(std::string_view formula) {
    if (field_at(formula, 12, 2) != 0xffff) return shown(std::bit_cast<double>(field_at(formula, 6, 8)));
    if (formula[6] == 1) return formula[8] == 0 ? "FALSE" : "TRUE";
    return formula[6] == 2 ? "#N/A" : "";
}

/// From Excel 97 on, a flag tells whether the characters are UTF-16 or only its low bytes.
std::string text_of(std::string_view body, bool flagged, std::uint64_t page, const std::string& origin) {
    if (!flagged) return to_utf8(body.substr(2), "windows-" + std::to_string(page), origin);
    return to_utf8(body.substr(3), field_at(body, 2, 1) % 2 == 1 ? "UTF-16LE" : "ISO-8859-1", origin);
}

} // namespace

void fill_in_formulas(std::string_view stream, std::size_t index, std::vector<Row>& rows, const std::string& origin) {
    std::string_view rest = stream;
    const bool excel_97 = field_at(take_record(rest).body, 0, 2) == 0x600;
    std::vector<std::size_t> starts;
    std::uint64_t page = 1252;
    for (Record record = take_record(rest); record.type != end; record = take_record(rest)) {
        if (record.type == sheet) starts.push_back(field_at(record.body, 0, 4));
        if (record.type == code_page) page = field_at(record.body, 0, 2);
    }

    rest = stream.substr(starts.at(index));
    std::string* cell = nullptr;
    // A chart on the sheet has a beginning and an end of its own.
    int depth = 0;
    do {
        const Record record = take_record(rest);
        if (record.type == beginning) ++depth;
        if (record.type == end) --depth;
        if (record.type == string && cell != nullptr) *cell = trimmed(text_of(record.body, excel_97, page, origin));
        if (record.type != formula) continue;
        cell = &rows.at(field_at(record.body, 0, 2)).cells.at(field_at(record.body, 2, 2));
        *cell = result_of(record.body);
    } while (depth > 0);
}

} // namespace fovea::tables
