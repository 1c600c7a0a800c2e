#include "io/tables/compound_file.hpp"
#include "io/tables/text.hpp"
#include "io/tables/workbook.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>
#include <freexl.h>

#include <memory>

namespace fovea::tables {
namespace {

class Xls {
public:
    Xls(std::string_view bytes, const std::filesystem::path& file) : origin_(file) {
        if (bytes.starts_with('\xd0')) checked([&] { stream_ = workbook_stream(bytes); });
        const void* opened = nullptr;
        const int status = freexl_open(file.c_str(), &opened);
        book_.reset(opened);
        check(status);
        if (info(FREEXL_BIFF_PASSWORD) == FREEXL_BIFF_OBFUSCATED) refuse();
    }

    unsigned info(unsigned short what) const {
        unsigned answer = 0;
        check(freexl_get_info(book_.get(), what, &answer));
        return answer;
    }

    std::string name(unsigned short sheet) const {
        const char* text = nullptr;
        check(freexl_get_worksheet_name(book_.get(), sheet, &text));
        return text == nullptr ? "" : text;
    }

    std::vector<Row> rows(unsigned short sheet) const {
        unsigned height = 0;
        unsigned short width = 0;
        check(freexl_select_active_worksheet(book_.get(), sheet));
        check(freexl_worksheet_dimensions(book_.get(), &height, &width));
        std::vector<Row> rows(height);
        for (unsigned y = 0; y < height; ++y) {
            rows[y].line = y + 1;
            for (unsigned short x = 0; x < width; ++x) rows[y].cells.push_back(cell(y, x));
        }
        if (!stream_.empty()) checked([&] { fill_in_formulas(stream_, sheet, rows, origin_); });
        return rows;
    }

private:
    struct Close {
        void operator()(const void* book) const { freexl_close(book); }
    };

    std::string cell(unsigned y, unsigned short x) const {
        FreeXL_CellValue cell{};
        check(freexl_get_cell_value(book_.get(), y, x, &cell));
        if (cell.type == FREEXL_CELL_INT) return std::to_string(cell.value.int_value);
        if (cell.type == FREEXL_CELL_DOUBLE) return shown(cell.value.double_value);
        if (cell.type == FREEXL_CELL_NULL || cell.value.text_value == nullptr) return {};
        return std::string(trimmed(cell.value.text_value));
    }

    void check(int status) const {
        if (status != FREEXL_OK) refuse();
    }

    void checked(const std::function<void()>& parse) const {
        try {
            parse();
        } catch (const std::out_of_range&) {
            refuse();
        }
    }

    [[noreturn]] void refuse() const {
        throw InputError(fmt::format(
            "cannot read {}: the workbook is damaged, has a password, or is of a kind not known\nsave it again as "
            ".xlsx or CSV, without a password",
            origin_));
    }

    std::string origin_;
    std::string stream_; ///< empty before Excel 5
    std::unique_ptr<const void, Close> book_;
};

} // namespace

std::vector<Tab> xls_tabs(std::string_view bytes, const std::filesystem::path& file) {
    const auto book = std::make_shared<Xls>(bytes, file);
    std::vector<Tab> tabs(book->info(FREEXL_BIFF_SHEET_COUNT));
    for (unsigned sheet = 0; sheet < tabs.size(); ++sheet)
        tabs[sheet] = {book->name(sheet), false, [book, sheet] { return book->rows(sheet); }};
    return tabs;
}

} // namespace fovea::tables
