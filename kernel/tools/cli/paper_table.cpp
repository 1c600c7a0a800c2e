#include "kernel/tools/cli/paper_table.hpp"

#include "kernel/tools/console.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace fovea::kernel {
namespace {

using Cells = std::vector<std::string>;
using Escapes = std::map<char, std::string_view>;

/// On one line. A character of `plain` gets a backslash.
std::string escaped(std::string text, std::string_view plain, const Escapes& others = {}) {
    std::ranges::replace(text, '\n', ' ');
    std::string result;
    for (const char c : printable(text)) {
        if (plain.find(c) != std::string_view::npos) result += '\\';
        result += others.contains(c) ? others.at(c) : std::string_view(&c, 1);
    }
    return result;
}

bool is_numeric(const Value& column) {
    return column["format"].value_or("text") != "text";
}

const Value& cell_at(const Value& row, std::size_t column) {
    static const Value blank;
    return column < row.size() ? row.at(column) : blank;
}

/// "83.1% (74.0 to 89.2)". A number has three decimals, or three digits where it is too small for those.
std::string rounded(const Value& cell, const Value& column) {
    if (cell.is_text()) return cell.text();
    const bool percent = column["format"] == "percent";
    const auto digits = [&](const Value& value) {
        const double number = value.number();
        if (percent) return fmt::format("{:.1f}", 100 * number);
        if (column["format"] == "integer" || value.type() == FOVEA_INTEGER) return fmt::format("{:.0f}", number);
        return number != 0 && std::abs(number) < 1e-3 ? fmt::format("{:.3g}", number) : fmt::format("{:.3f}", number);
    };
    const Value& value = cell.is_table() ? cell["value"] : cell;
    if (!std::isfinite(value.number())) return "";
    std::string text = digits(value) + (percent ? "%" : "");
    if (!std::isfinite(cell["low"].number())) return text;
    return fmt::format("{} ({} to {})", text, digits(cell["low"]), digits(cell["high"]));
}

/// The titles, and then each row.
std::vector<Cells> cells_of(const Value& block, std::string (*escape)(const std::string&)) {
    const std::vector<Value>& columns = block["columns"].items();
    std::vector<Cells> rows(1 + block["rows"].size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        rows[0].push_back(escape(columns[i]["title"].value_or("")));
        for (std::size_t row = 1; row < rows.size(); ++row)
            rows[row].push_back(escape(rounded(cell_at(block["rows"].at(row - 1), i), columns[i])));
    }
    return rows;
}

std::string markdown_text(const std::string& text) {
    return escaped(text, "\\|*`[<");
}

std::string latex_text(const std::string& text) {
    return escaped(text, "&%$#_{}",
                   {{'\\', "\\textbackslash{}"},
                    {'~', "\\textasciitilde{}"},
                    {'^', "\\textasciicircum{}"},
                    {'<', "\\textless{}"},
                    {'>', "\\textgreater{}"},
                    {'|', "\\textbar{}"},
                    {'[', "{[}"},
                    {'*', "{*}"}});
}

/// As in a run's own files, text that a spreadsheet would take for a formula starts with an apostrophe.
std::string csv_field(const Value& value) {
    if (value.type() == FOVEA_INTEGER) return fmt::to_string(value.as<std::int64_t>());
    if (!value.is_text()) return std::isfinite(value.number()) ? fmt::format("{:.7g}", value.number()) : "";
    const std::string text =
        (value.text().find_first_of("=+-@") == 0 ? "'" : "") + escaped(value.text(), "", {{'"', "\"\""}});
    return text.find_first_of(",\"") == std::string::npos ? text : '"' + text + '"';
}

} // namespace

std::string markdown_table(const Value& block) {
    std::vector<Cells> rows = cells_of(block, markdown_text);
    Cells& rule = *rows.emplace(rows.begin() + 1);
    for (const Value& column : block["columns"].items()) rule.emplace_back(is_numeric(column) ? "--:" : "---");
    std::string text;
    for (const Cells& row : rows) text += fmt::format("| {} |\n", fmt::join(row, " | "));
    const std::string caption = markdown_text(block["caption"].value_or(""));
    return caption.empty() ? text : text + '\n' + caption + '\n';
}

std::string latex_table(const Value& block) {
    const std::string caption = latex_text(block["caption"].value_or(""));
    std::string text = (caption.empty() ? "" : "% " + caption + '\n') + "\\begin{tabular}{";
    for (const Value& column : block["columns"].items()) text += is_numeric(column) ? 'r' : 'l';
    text += "}\n\\toprule\n";
    for (const std::vector<Cells> rows = cells_of(block, latex_text); const Cells& row : rows)
        text += fmt::format("{} \\\\\n{}", fmt::join(row, " & "), &row == rows.data() ? "\\midrule\n" : "");
    return text + "\\bottomrule\n\\end{tabular}\n";
}

std::string csv_table(const Value& block) {
    const std::vector<Value>& rows = block["rows"].items();
    std::vector<Cells> lines(1 + rows.size());
    for (std::size_t i = 0; i < block["columns"].size(); ++i) {
        const bool estimated = std::ranges::any_of(rows, [&](const Value& row) { return cell_at(row, i).is_table(); });
        for (const std::string& part : estimated ? Cells{"value", "low", "high"} : Cells{"value"}) {
            const bool is_value = part == "value";
            lines[0].push_back(csv_field(block["columns"].at(i)["title"].value_or("") + (is_value ? "" : ' ' + part)));
            for (std::size_t row = 0; row < rows.size(); ++row) {
                const Value& cell = cell_at(rows[row], i);
                lines[row + 1].push_back(csv_field(is_value && !cell.is_table() ? cell : cell[part]));
            }
        }
    }
    std::string text;
    for (const Cells& line : lines) text += fmt::format("{}\n", fmt::join(line, ","));
    return text;
}

} // namespace fovea::kernel
