#include "io/tables/sheet.hpp"

#include "io/bytes.hpp"
#include "io/tables/text.hpp"
#include "io/tables/workbook.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::tables {
namespace {

Sheet pick(const std::vector<Tab>& tabs, const std::string& name, const std::string& origin) {
    Sheet sheet{origin};
    std::vector<std::string> all;
    std::vector<std::string> candidates;
    for (const Tab& tab : tabs) {
        all.push_back(tab.name);
        if (name.empty() ? tab.hidden : folded(tab.name) != folded(name)) continue;
        std::vector<Row> rows = tab.rows();
        std::erase_if(rows, [](const Row& row) { return row.filled() == 0; });
        if (rows.empty() && name.empty()) continue;
        candidates.push_back(tab.name);
        sheet.rows = std::move(rows);
    }
    if (candidates.empty() && !name.empty())
        throw InputError(fmt::format("{} has no sheet \"{}\"\nits sheets are {}", origin, name, quoted_list(all)));
    if (candidates.size() > 1)
        throw InputError(
            fmt::format("{} has several sheets: {}\nname one with `sheet`, or save it as a file of its own", origin,
                        quoted_list(candidates)));
    return sheet;
}

} // namespace

std::size_t Row::filled() const {
    return cells.size() - std::ranges::count_if(cells, &std::string::empty);
}

std::string shown(double number) {
    return number == std::floor(number) && std::abs(number) < 1e21 ? fmt::format("{:.0f}", number)
                                                                   : fmt::format("{:.15g}", number);
}

Sheet read_sheet(const std::filesystem::path& file, const std::string& name, const std::string& encoding) {
    const std::string origin = file.string();
    std::string bytes = files::read_bytes(file);
    if (bytes.starts_with("PK\x03\x04")) return pick(xlsx_tabs(std::move(bytes), origin), name, origin);
    // A compound document, or the bare records of Excel 2 to 4.
    if (bytes.starts_with("\xd0\xcf\x11\xe0") || (bytes.size() > 4 && bytes[0] == 9 && bytes[1] <= 4 && bytes[2] <= 6))
        return pick(xls_tabs(bytes, file), name, origin);

    if (bytes.starts_with("version https://git-lfs"))
        throw InputError(
            fmt::format("{} is a Git LFS pointer, not the table\nfetch the table with `git lfs pull`", origin));
    const std::string start = folded(std::string_view(bytes).substr(0, 64));
    for (const char* markup : {"<html", "<!doctype", "<?xml", "<table"})
        if (start.starts_with(markup))
            throw InputError(
                fmt::format("{} is a web page or XML, not a table\nopen it, and save it as CSV or .xlsx", origin));
    return parse_csv(bytes, origin, encoding);
}

} // namespace fovea::tables
