// RFC 4180, with any line end, and with a comma, a semicolon, a tab, a bar or spaces between the cells.
#include "io/tables/encoding.hpp"
#include "io/tables/sheet.hpp"
#include "io/tables/text.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace fovea::tables {
namespace {

/// The separator of a file with one column.
constexpr char no_separator = '\n';

class Scanner {
public:
    Scanner(std::string_view text, char separator, std::string_view origin)
        : rest_(text), origin_(origin), separator_(separator) {}

    /// Reads the next row that is not blank; false at the end.
    bool next(Row& row) {
        while (!rest_.empty()) {
            row.line = line_;
            row.cells.clear();
            for (bool more = true; more; more = step_over_separator()) row.cells.push_back(cell());
            if (row.filled() > 0) return true;
        }
        return false;
    }

private:
    bool ends_cell(char letter) const { return letter == separator_ || letter == '\n' || letter == '\r'; }

    std::string_view up_to_separator() {
        const auto* end = std::ranges::find_if(rest_, [&](char letter) { return ends_cell(letter); });
        const std::string_view text(rest_.begin(), end);
        rest_.remove_prefix(text.size());
        return trimmed(text);
    }

    /// False if the row ends here.
    bool step_over_separator() {
        // A run of spaces is one separator, and at the end of a line it is none.
        while (rest_.starts_with("  ") || rest_.starts_with(" \r") || rest_.starts_with(" \n")) rest_.remove_prefix(1);
        if (rest_.empty()) return false;
        const bool line_ends = rest_.front() == '\n' || rest_.front() == '\r';
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
        if (line_ends) ++line_;
        return !line_ends;
    }

    std::string cell() {
        while (rest_.starts_with(' ')) rest_.remove_prefix(1);
        std::string text = rest_.starts_with('"') ? quoted_cell() : std::string(up_to_separator());
        // The two ways to keep a spreadsheet from interpreting a cell: '=1+1 and ="007".
        if (text.size() > 1 && text[0] == '\'' && std::string_view("=+-@").find(text[1]) != std::string_view::npos)
            return text.substr(1);
        if (text.starts_with("=\"") && text.find('"', 2) == text.size() - 1) return text.substr(2, text.size() - 3);
        return text;
    }

    std::string quoted_cell() {
        std::string text;
        while (rest_.starts_with('"')) {
            const std::size_t end = rest_.find('"', 1);
            if (end == std::string_view::npos) refuse("a quote opens here and never closes");
            text += rest_.substr(1, end);
            rest_.remove_prefix(end + 1);
        }
        text.pop_back();
        if (!up_to_separator().empty()) refuse("a quote opens here and closes in the middle of a cell");
        line_ += std::ranges::count(text, '\n');
        return std::string(trimmed(text));
    }

    [[noreturn]] void refuse(const char* fault) const {
        throw InputError(
            fmt::format("{}:{}: {}\nremove it, or write a quote within a quoted cell twice", origin_, line_, fault));
    }

    std::string_view rest_;
    std::string_view origin_;
    std::size_t line_ = 1;
    char separator_;
};

/// The first rows, as far as they can be read with this separator.
std::vector<Row> first_rows(std::string_view text, char separator) {
    std::vector<Row> rows;
    Scanner scanner(text, separator, "");
    try {
        for (Row row; rows.size() < 200 && scanner.next(row);) rows.push_back(row);
    } catch (const InputError&) {
        return rows;
    }
    return rows;
}

/// How many rows have the commonest number of cells above one.
std::size_t agreement(const std::vector<Row>& rows) {
    std::map<std::size_t, std::size_t> widths;
    std::size_t most = 0;
    for (const Row& row : rows)
        if (row.cells.size() > 1) most = std::max(most, ++widths[row.cells.size()]);
    return most;
}

/// Whether all that a comma splits, below a header of one cell, is numbers such as 0,25.
bool splits_only_numbers(const std::vector<Row>& rows) {
    const auto whole = [](const Row& row) {
        return row.cells.size() == 1 || (row.cells.size() == 2 && number_in(row.cells[0] + ',' + row.cells[1]));
    };
    return !rows.empty() && rows.front().cells.size() == 1 && std::ranges::all_of(rows, whole);
}

/// Spaces also stand within the names of a single column. So all rows must have as many cells, and the last row must
/// start with a file's name or end with a number.
bool are_spaced(const std::vector<Row>& rows) {
    if (rows.empty() || agreement(rows) < rows.size()) return false;
    const std::vector<std::string>& cells = rows.back().cells;
    return cells.front().find('.') < cells.front().size() - 1 || number_in(cells.back());
}

char separator_of(std::string_view text) {
    char best = no_separator;
    std::size_t most = 0;
    // In a tie the later loses, since it is likelier to stand within a cell.
    for (const char separator : {'\t', ';', ',', '|'}) {
        const std::vector<Row> rows = first_rows(text, separator);
        if (agreement(rows) <= most || (separator == ',' && splits_only_numbers(rows))) continue;
        most = agreement(rows);
        best = separator;
    }
    return best == no_separator && are_spaced(first_rows(text, ' ')) ? ' ' : best;
}

void check_length(std::string_view text, const std::string& origin) {
    std::size_t lines = 0;
    char last = '\n';
    for (const char letter : text) {
        if ((last == '\n' || last == '\r') && letter != '\n' && letter != '\r' && ++lines > max_rows + 1)
            throw InputError(
                fmt::format("{} is over the limit of 10 million rows\nsplit it into several tables", origin));
        last = letter;
    }
}

} // namespace

Sheet parse_csv(std::string_view bytes, const std::string& origin, const std::string& encoding) {
    const bool wide = bytes.substr(0, 8).find('\0') != std::string_view::npos;
    if (!wide) check_length(bytes, origin);
    const std::string used = encoding.empty() ? default_encoding(bytes) : encoding;
    // A code page does no harm in cells that nobody uses, such as notes; see Table::refuse_garbled.
    const std::string decoded = to_utf8(bytes, used, origin, used == "UTF-8" ? BadBytes::replace : BadBytes::refuse);
    std::string_view text = decoded;
    if (wide) check_length(text, origin);
    if (text.find('\0') != std::string_view::npos)
        throw InputError(fmt::format("{} is not a table: it holds binary data, or UTF-16 without a byte order "
                                     "mark\nsave it as CSV UTF-8 or .xlsx, or name its `encoding`",
                                     origin));
    if (text.ends_with('\x1a')) text.remove_suffix(1); // the end mark of DOS

    // Excel's line "sep=;" may itself be quoted.
    const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view hint = first_line.substr(first_line.starts_with('"') ? 1 : 0);
    const bool hinted = hint.size() > 4 && folded(hint.substr(0, 4)) == "sep=";
    if (hinted) text.remove_prefix(first_line.size());

    Sheet sheet{.origin = origin, .separator = hinted ? hint[4] : separator_of(text)};
    sheet.garbled = text.find(replacement_character) != std::string_view::npos;
    Scanner scanner(text, sheet.separator, origin);
    for (Row row; scanner.next(row);) sheet.rows.push_back(row);
    return sheet;
}

} // namespace fovea::tables
