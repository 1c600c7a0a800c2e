// The compound file of an .xls, and the formulas in its records. FreeXL reads the rest.
#include "fuzz.hpp"
#include "io/tables/compound_file.hpp"
#include "io/tables/workbook.hpp"

void parse(std::string_view bytes) try {
    std::vector<fovea::tables::Row> rows(3, {0, {"", ""}});
    fovea::tables::fill_in_formulas(fovea::tables::workbook_stream(bytes), 0, rows, "input");
} catch (const std::out_of_range& error) {
    throw fovea::InputError(error.what()); // as their caller does
}
