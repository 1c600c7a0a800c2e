#include "kernel/tools/cli/text_table.hpp"

#include "kernel/tools/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::kernel {
namespace {

std::size_t characters(const std::string& text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
}

std::string cell_text(const Value& cell, const std::string& format) {
    if (cell.is_text()) return printable(cell.text());
    const double number = (cell.is_table() ? cell["value"] : cell).number();
    if (!std::isfinite(number)) return "-";
    if (format == "percent") return fmt::format("{:.1f}%", 100 * number);
    if (format == "integer") return fmt::format("{:.0f}", number);
    return fmt::format("{:.4g}", number);
}

} // namespace

std::string align(const std::vector<std::vector<std::string>>& rows, const std::vector<bool>& right) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - characters(row[i]), ' ');
            line += (i < right.size() && right[i] ? padding + row[i] : row[i] + padding) + "  ";
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string text_table(const Value& block) {
    const std::vector<Value>& columns = block["columns"].items();
    if (columns.empty()) return "";
    std::vector<std::vector<std::string>> rows(1);
    std::vector<bool> right;
    for (const Value& column : columns) {
        rows.front().push_back(printable(column["title"].value_or("")));
        right.push_back(column["format"].value_or("text") != "text");
    }
    for (const Value& cells : block["rows"].items()) {
        auto& row = rows.emplace_back();
        for (std::size_t i = 0; i < std::min(cells.size(), columns.size()); ++i)
            row.push_back(cell_text(cells.at(i), columns[i]["format"].value_or("text")));
    }
    const std::string caption = printable(block["caption"].value_or(""));
    return align(rows, right) + (caption.empty() ? "" : caption + '\n');
}

} // namespace fovea::kernel
