#include "layout.hpp"

#include "io/tables/text.hpp"
#include "labels.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

/// How to use a column whose cells name the images here, but in other folders; empty if there is none.
std::string advice_on_paths(const tables::Table& table, const ImageIndex& images) {
    for (const Row& row : sample(table.rows(), 0))
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            if (images.formats().without_extension(row[column]) != row[column] && images.find(row[column]).empty() &&
                !images.find_file_name(row[column]).empty())
                return fmt::format("\nthe paths in {0} lead to another folder; if they mean the images of the same "
                                   "names here, set image_column = {0} and image_name = \"{{name}}\"",
                                   names_of(table, {column}));
    return {};
}

bool is_called_an_image(const tables::Table& table, std::size_t column) {
    const std::string name = is_unnamed(table, column) ? "" : tables::folded(table.header()[column]);
    return std::ranges::any_of(std::array{"image", "img", "photo", "picture", "file"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
}

/// Whether `other` names the photographs in its own way, and does not agree with the numbers in the `chosen` column.
bool is_rival(const tables::Table& table, std::size_t chosen, std::size_t other, const ImageIndex& images) {
    const Rows rows = sample(table.rows(), 0);
    std::set<std::string_view> cells;
    std::size_t files = 0;
    std::size_t agreeing = 0;
    for (const Row& row : rows) {
        const std::string_view cell = row[other];
        if (!cell.empty()) cells.insert(cell);
        if (images.formats().without_extension(cell) != cell) ++files;
        if (const auto found = images.find_file_name(cell); !found.empty() && found == images.find(row[chosen]))
            ++agreeing;
    }
    if (agreeing == rows.size()) return false;
    if (2 * files > rows.size()) return true;
    const bool ids = rows.size() > 2 && cells.size() == rows.size();
    return ids && (is_called_an_image(table, other) ||
                   (is_unnamed(table, chosen) && !is_unnamed(table, other) && table.header().size() > 2));
}

/// Row numbers, ages and the numbers of patients all match files called 1.png, 2.png and so on.
void refuse_match_by_chance(const tables::Table& table, std::size_t chosen, const ImageIndex& images) {
    const auto is_number = [&](const Row& row) { return row[chosen].empty() || tables::number_in(row[chosen]); };
    if (is_called_an_image(table, chosen) || !std::ranges::all_of(sample(table.rows(), 0), is_number)) return;
    for (std::size_t other = 0; other < table.header().size(); ++other)
        if (other != chosen && is_rival(table, chosen, other, images))
            throw InputError(fmt::format("{}: the numbers in column {} match images in {}, perhaps by chance, while "
                                         "the column {} does not\nchoose one with `image_column`, and check `images`{}",
                                         table.origin(), chosen + 1, images.folder().string(), names_of(table, {other}),
                                         advice_on_paths(table, images)));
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
                        "image_name = \"{{}}_left\"{}{}",
                        table.origin(), images.folder().string(), table.rows().front().line,
                        tables::quoted_list(table.rows().front().cells, 4), images.names().front(),
                        advice_on_paths(table, images), table.encoding_advice()));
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
    refuse_match_by_chance(layout.table, layout.image_column, images);
    return layout;
}

} // namespace fovea::label_table
