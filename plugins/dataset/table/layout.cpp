#include "layout.hpp"

#include "io/tables/text.hpp"
#include "labels.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace fovea::label_table {
namespace {

using tables::Row;
using Rows = std::span<const Row>;

/// How many rows are enough to tell what a column holds.
constexpr std::size_t sample_size = 200;

Rows sample(Rows rows, std::size_t first) {
    return rows.subspan(first, std::min(sample_size, rows.size() - first));
}

bool looks_like_an_id(std::string_view cell, const ImageIndex& images) {
    return cell.find_first_of("0123456789") != std::string_view::npos ||
           images.formats().without_extension(cell) != cell;
}

/// The number of rows above the data, given that the data has started by row `known`. Rows above that one are data too
/// while they look like it, so that a missing image is reported and not taken for a heading.
std::size_t count_headings(Rows rows, std::size_t known, std::size_t column, const ImageIndex& images) {
    const Rows body = sample(rows, known);
    const auto is_data = [&](std::size_t index) {
        const Row& row = rows[index];
        const bool top = index == 0;
        if (looks_like_an_id(row[column], images)) return true;
        // Where ids are mere words, nothing tells a second header from a row whose image is missing.
        const bool plain_ids = !looks_like_an_id(body.front()[column], images);
        if (top && !plain_ids) return false;
        if (!top && plain_ids && rows[index - 1].filled() >= row.filled() && row.filled() > 1) return true;
        for (std::size_t other = 0; other < row.cells.size(); ++other) {
            const auto repeats = [&](const Row& below) { return below[other] == row[other]; };
            if (!row[other].empty() && (tables::number_in(row[other]) || std::ranges::any_of(body, repeats)))
                return true;
        }
        return false;
    };
    while (known > 0 && is_data(known - 1)) --known;
    return known;
}

std::size_t first_image(Rows rows, std::size_t from, std::size_t column, const ImageIndex& images) {
    while (from < rows.size() && images.find(rows[from][column]).empty()) ++from;
    return from;
}

/// Grades are numbers too, and may name the files 1.png to 4.png; but they name far fewer files than the ids do.
std::vector<std::size_t> columns_of_images(Rows rows, const ImageIndex& images) {
    std::map<std::size_t, std::set<std::size_t>> named;
    std::size_t most = 0;
    for (const Row& row : rows) {
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const std::vector<std::size_t> found = images.find(row[column]);
            if (found.empty()) continue;
            named[column].insert(found.front());
            most = std::max(most, named[column].size());
        }
        if (most >= sample_size) break;
    }
    std::vector<std::size_t> columns;
    for (const auto& [column, files] : named)
        if (2 * files.size() > most) columns.push_back(column);
    return columns;
}

Layout laid_out(tables::Sheet sheet, std::size_t column, std::size_t headings) {
    if (headings == 0) {
        Row numbers;
        for (const Row& row : sample(sheet.rows, 0))
            while (numbers.cells.size() < row.cells.size())
                numbers.cells.push_back(std::to_string(numbers.cells.size() + 1));
        sheet.rows.insert(sheet.rows.begin(), numbers);
    }
    return {tables::Table(std::move(sheet), std::max<std::size_t>(headings, 1)), column};
}

Layout by_name(tables::Sheet sheet, const ImageIndex& images, const std::string& name) {
    const Rows top = sample(sheet.rows, 0);
    const auto header = std::ranges::find_if(top, [&](const Row& row) { return !columns_named(row, name).empty(); });
    if (header == top.end()) tables::read(sheet, {}).refuse_missing(name);
    const std::size_t column = columns_named(*header, name).front();
    const std::size_t least = header - top.begin() + 1;
    const std::size_t known = first_image(sheet.rows, least, column, images);
    const std::size_t headings =
        known < sheet.rows.size() ? std::max(least, count_headings(sheet.rows, known, column, images)) : least;
    Layout layout = laid_out(std::move(sheet), column, headings);
    layout.image_column = layout.table.column(name);
    return layout;
}

} // namespace

Layout find_layout(tables::Sheet sheet, const ImageIndex& images, const std::string& image_column) {
    if (!image_column.empty()) return by_name(std::move(sheet), images, image_column);

    std::vector<std::size_t> columns = columns_of_images(sheet.rows, images);
    if (columns.empty()) {
        const tables::Table table = tables::read(std::move(sheet), {});
        throw InputError(
            fmt::format("no column of {} names an image in {}\nline {} has {}, and the images have names "
                        "such as {}; check `images`, and if an id is only part of a name, give the rest as in "
                        "image_name = \"{{}}_left\"",
                        table.origin(), images.folder().string(), table.rows().front().line,
                        tables::quoted_list(table.rows().front().cells, 4), images.names().front()));
    }
    const std::size_t headings =
        count_headings(sheet.rows, first_image(sheet.rows, 0, columns.front(), images), columns.front(), images);
    Layout layout = laid_out(std::move(sheet), columns.front(), headings);
    const auto is_index = [&](std::size_t column) { return is_unnamed(layout.table, column); };
    if (!std::ranges::all_of(columns, is_index)) std::erase_if(columns, is_index);
    if (columns.size() > 1)
        throw InputError(fmt::format("{}: several columns name images: {}\nchoose one with `image_column`",
                                     layout.table.origin(), names_of(layout.table, columns)));
    layout.image_column = columns.front();
    return layout;
}

} // namespace fovea::label_table
