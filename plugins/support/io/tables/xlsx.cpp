// SpreadsheetML (ECMA-376, part 1, section 18): a zip archive of XML parts.
#include "io/tables/text.hpp"
#include "io/tables/workbook.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>
#include <pugixml.hpp>
#include <zip.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <memory>
#include <utility>

namespace fovea::tables {
namespace {

using pugi::xml_node;

constexpr std::size_t max_part_size = std::size_t{256} << 20U;
constexpr std::size_t max_cells = 20'000'000;

/// Some writers put a namespace's prefix on every element.
struct DropPrefixes : pugi::xml_tree_walker {
    bool for_each(xml_node& node) override {
        const std::string_view name = node.name();
        const std::size_t colon = name.find(':');
        if (colon != std::string_view::npos) node.set_name(std::string(name.substr(colon + 1)).c_str());
        return true;
    }
};

/// A string is one text, or runs of text in different fonts. Phonetic hints stand beside these, and are not shown.
std::string string_of(xml_node string) {
    std::string text = string.child_value("t");
    for (const xml_node run : string.children("r")) text += run.child_value("t");
    constexpr std::string_view carriage_return = "_x000D_";
    for (std::size_t at = 0; (at = text.find(carriage_return, at)) != std::string::npos;)
        text.erase(at, carriage_return.size());
    return std::string(trimmed(text));
}

struct Address {
    std::size_t column = 0; ///< from 1; 0 if there is none
    std::size_t line = 0;
};

/// "AB12" is column 28 of line 12.
Address address_of(std::string_view text) {
    Address address;
    for (int letters = 0; letters < 3 && !text.empty() && text[0] >= 'A' && text[0] <= 'Z'; ++letters) {
        address.column = 26 * address.column + (text[0] - 'A' + 1);
        text.remove_prefix(1);
    }
    std::from_chars(text.data(), text.data() + text.size(), address.line);
    return address;
}

class Xlsx {
public:
    Xlsx(std::string bytes, std::string origin) : bytes_(std::move(bytes)), origin_(std::move(origin)) {
        zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
        archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
        if (!archive_) {
            zip_source_free(source);
            refuse("the workbook is damaged or truncated");
        }
        const pugi::xml_document relationships = part("xl/_rels/workbook.xml.rels");
        for (const xml_node link : relationships.document_element().children("Relationship")) {
            const std::string target = link.attribute("Target").value();
            const std::string path = target.starts_with('/') ? target.substr(1) : "xl/" + target;
            const std::string_view type = link.attribute("Type").value();
            parts_[link.attribute("Id").value()] = path;
            if (type.ends_with("/sharedStrings")) read_strings(part(path).document_element());
            if (type.ends_with("/styles")) read_styles(part(path).document_element());
        }
    }

    pugi::xml_document part(const std::string& name) const {
        zip_stat_t stat{};
        if (zip_stat(archive_.get(), name.c_str(), ZIP_FL_NOCASE, &stat) != 0)
            refuse("it is not an .xlsx workbook, or lacks a part of one");
        if (stat.size > max_part_size) refuse("a part of it unpacks to more than the limit of 256 MB");
        // Asking for a byte more reaches the end, where the checksum is tested.
        std::string xml(stat.size + 1, '\0');
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), stat.index, 0),
                                                                      zip_fclose);
        pugi::xml_document document;
        if (!file || std::cmp_not_equal(zip_fread(file.get(), xml.data(), xml.size()), stat.size) ||
            zip_fread(file.get(), &xml.back(), 1) != 0 ||
            !document.load_buffer(xml.data(), stat.size, pugi::parse_default | pugi::parse_ws_pcdata_single))
            refuse("the workbook is damaged");
        DropPrefixes walker;
        document.traverse(walker);
        return document;
    }

    /// `id` is that of the sheet's relationship.
    std::vector<Row> rows(const std::string& id) const {
        if (!parts_.contains(id)) refuse("the workbook is damaged");
        const pugi::xml_document document = part(parts_.at(id));
        const xml_node sheet = document.document_element();
        std::vector<Row> rows;
        std::size_t cells = 0;
        for (const xml_node row : sheet.child("sheetData").children("row")) {
            const std::size_t next = rows.empty() ? 1 : rows.back().line + 1;
            rows.push_back({std::max<std::size_t>(next, row.attribute("r").as_uint()), cells_of(row)});
            cells += rows.back().cells.size() + 1;
            if (cells > max_cells) refuse("a sheet is over the limit of 20 million cells");
        }
        for (const xml_node merged : sheet.child("mergeCells")) fill_down(rows, merged.attribute("ref").value());
        return rows;
    }

private:
    struct Discard {
        void operator()(zip_t* archive) const { zip_discard(archive); }
    };

    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError(
            fmt::format("cannot read {}: {}\nopen it in a spreadsheet, and save it as CSV", origin_, cause));
    }

    void read_strings(xml_node strings) {
        for (const xml_node string : strings.children("si")) strings_.push_back(string_of(string));
    }

    /// Only a format such as 0000 matters: it shows an id with its leading zeros.
    void read_styles(xml_node styles) {
        std::map<unsigned, std::size_t> digits;
        for (const xml_node format : styles.child("numFmts")) {
            const std::string_view code = format.attribute("formatCode").value();
            if (code.size() < 32 && code.find_first_not_of('0') == std::string_view::npos)
                digits[format.attribute("numFmtId").as_uint()] = code.size();
        }
        for (const xml_node style : styles.child("cellXfs").children("xf"))
            least_digits_.push_back(digits[style.attribute("numFmtId").as_uint()]);
    }

    std::vector<std::string> cells_of(xml_node row) const {
        std::vector<std::string> cells;
        std::size_t column = 0;
        for (const xml_node cell : row.children("c")) {
            column = std::max(column + 1, address_of(cell.attribute("r").value()).column);
            std::string text = text_of(cell);
            if (text.empty()) continue;
            cells.resize(column);
            cells.back() = std::move(text);
        }
        return cells;
    }

    std::string text_of(xml_node cell) const {
        const std::string_view type = cell.attribute("t").value();
        const std::string_view value = trimmed(cell.child_value("v"));
        if (type == "inlineStr") return string_of(cell.child("is"));
        if (value.empty() && type != "str" && !cell.child("f").empty())
            refuse(fmt::format("the formula in {} has never been calculated", cell.attribute("r").value()));
        if (value.empty()) return {};
        if (type == "b") return value == "0" ? "FALSE" : "TRUE";
        if (type == "s") {
            const std::size_t index = cell.child("v").text().as_uint();
            if (index >= strings_.size()) refuse("the workbook is damaged");
            return strings_[index];
        }
        const std::optional<double> number = type.empty() || type == "n" ? number_in(value) : std::nullopt;
        if (!number) return std::string(value);
        const std::size_t style = cell.attribute("s").as_uint();
        return fmt::format("{:0>{}}", shown(*number),
                           style < least_digits_.size() && *number >= 0 ? least_digits_[style] : 0);
    }

    /// A cell merged over several rows, such as a patient's beside both eyes, belongs to each of them.
    static void fill_down(std::vector<Row>& rows, std::string_view range) {
        const Address first = address_of(range);
        const Address last = address_of(range.substr(range.find(':') + 1));
        const auto top = std::ranges::lower_bound(rows, first.line, {}, &Row::line);
        if (top == rows.end() || top->line != first.line || (*top)[first.column - 1].empty()) return;
        for (auto row = top + 1; row != rows.end() && row->line <= last.line && row->filled() > 0; ++row) {
            row->cells.resize(std::max(row->cells.size(), first.column));
            row->cells[first.column - 1] = top->cells[first.column - 1];
        }
    }

    std::string bytes_;
    std::string origin_;
    std::unique_ptr<zip_t, Discard> archive_;
    std::map<std::string, std::string> parts_;
    std::vector<std::string> strings_;
    std::vector<std::size_t> least_digits_; ///< for each style
};

} // namespace

std::vector<Tab> xlsx_tabs(std::string bytes, const std::string& origin) {
    const auto book = std::make_shared<Xlsx>(std::move(bytes), origin);
    const pugi::xml_document workbook = book->part("xl/workbook.xml");
    std::vector<Tab> tabs;
    for (const xml_node sheet : workbook.document_element().child("sheets").children("sheet")) {
        const auto is_link = [](pugi::xml_attribute each) { return std::string_view(each.name()).ends_with(":id"); };
        const std::string id = sheet.find_attribute(is_link).value();
        const bool hidden = std::string_view(sheet.attribute("state").as_string("visible")) != "visible";
        tabs.push_back({sheet.attribute("name").value(), hidden, [book, id] { return book->rows(id); }});
    }
    return tabs;
}

} // namespace fovea::tables
