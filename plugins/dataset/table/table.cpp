#include "entries.hpp"
#include "imaging/masks.hpp"
#include "imaging/name_pattern.hpp"
#include "labels.hpp"
#include "layout.hpp"
#include "patient_column.hpp"
#include "row_filter.hpp"
#include "strata.hpp"

#include <fovea/listing_options.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::label_table {

using tables::Row;
using tables::Table;

/// Images that a table lists, with their labels, patients and sources.
class LabelTable {
public:
    // NOLINTNEXTLINE(misc-multiple-inheritance): each base is a plain set of keys
    struct Options : DatasetOptions, PatientOptions, ImageFileOptions, imaging::MaskOptions, OptionsTable {
        std::filesystem::path path;
        std::filesystem::path images;
        std::string sheet;
        std::string encoding;
        std::string image_column;
        std::string image_name = "{}";
        std::string label_column;
        std::vector<std::string> class_columns;
        bool labelled = true;
        std::optional<std::string> group_column;
        std::optional<std::string> source_column;
        std::string pattern;
        std::vector<Value> strata;
        RowFilter::Conditions include;
        RowFilter::Conditions exclude;
        std::string source;
    };

    static void declare(Params<Options>& params) {
        params.about("Images listed in a CSV, TSV, .xlsx or .xls table, with their labels");
        params.add("path", &Options::path, "The table").required();
        params.add("images", &Options::images, "The folder of images, if not the table's own");
        params.add("sheet", &Options::sheet, "Which sheet, if the workbook has several");
        params.add("encoding", &Options::encoding, "The code page of a text file that is not Unicode: gbk, cp1251");
        params.add("image_column", &Options::image_column, "The column that names the images, if several could");
        params.add("image_name", &Options::image_name,
                   "Makes an image's name from its id, {}, or from the last part of a path, {name}");
        params.add("label_column", &Options::label_column, "The column of labels, if several could be");
        params.add("class_columns", &Options::class_columns, "In its place, one 0/1 column for each class");
        params.add("labelled", &Options::labelled, "Whether to read labels");
        params.add("group_column", &Options::group_column,
                   "The patient, or \"\" for none; else a column called patient_id, patient or group");
        params.add("source_column", &Options::source_column,
                   "The data set or clinic, or \"\" for none; else a column called source");
        params.add("pattern", &Options::pattern, "Reads {group} and {source} from the images' names: \"{group}_*\"");
        params.add("strata", &Options::strata,
                   R"(Columns to give figures by: ["sex", { column = "age", cuts = [50, 65] }])");
        params.add("include", &Options::include, "Use only rows that meet all of these: { quality = [0, 1] }");
        params.add("exclude", &Options::exclude, "Leave out rows that meet any of these");
        Options::declare_mask_keys(params);
        params.add("source", &Options::source, "What the results call this data set, where no column says");
        Options::declare_image_file_keys(params);
        PatientOptions::declare_patient_keys(params);
    }

    LabelTable(Options options, Host host) : options_(std::move(options)), host_(host) {
        if (options_.images.empty()) options_.images = std::filesystem::absolute(options_.path).parent_path();
        if (!options_.label_column.empty() && !options_.class_columns.empty())
            throw InputError("both `label_column` and `class_columns` are given\nkeep one of them");
        if (!options_.labelled && !(options_.label_column.empty() && options_.class_columns.empty()))
            host.warn("`labelled` is false, so `label_column` and `class_columns` are not used\nleave out one of them");
        if (options_.class_columns.size() == 1)
            throw InputError("`class_columns` names only one column\nname one for each class, or use `label_column`");
        if (options_.pattern.find("{label}") != std::string::npos)
            throw InputError("a table's `pattern` cannot give the {label}\nname its column with `label_column`");
        for (const auto& [field, column] :
             {std::pair{"group", options_.group_column}, {"source", options_.source_column}})
            if (!column.value_or("").empty() && in_names(field))
                throw InputError(fmt::format("both `{0}_column` and `pattern` give the {0}\nkeep one of them", field));
    }

    std::vector<Item> list() const {
        tables::Sheet sheet = read_sheet();
        const ImageIndex images(options_.images, options_.image_name, imaging::Formats(host_));
        const Layout layout = find_layout(std::move(sheet), images, options_.image_column);
        Strata strata(layout.table, options_.strata);
        const Columns columns = columns_of(layout, strata);
        describe(layout, columns);

        const RowFilter filter(layout.table, options_.include, options_.exclude);
        if (!in_first_format()) filter.refuse_misspelt();
        for (const std::string& warning : filter.warnings()) host_.warn(warning);
        Entries entries(layout.table, images);
        Labels labels(layout.table, columns.label);
        Spellings groups;
        Spellings sources;
        for (const Row& row : layout.table.rows()) {
            if (!filter.keeps(row)) continue;
            for (const std::size_t column : columns.used) layout.table.refuse_garbled(row, row[column]);
            Item item{.name = {}, .label = labels.of(row), .strata = strata.of(row)};
            layout.table.refuse_garbled(row, item.label);
            if (columns.group) item.group = groups.of(row[*columns.group]);
            if (columns.source) item.source = sources.of(row[*columns.source]);
            if (item.source.empty()) item.source = options_.source;
            if (item.label.empty() && !columns.label.empty()) item.skipped = "its label is blank";
            entries.add(row, row[layout.image_column], std::move(item));
        }
        std::vector<Item> items = entries.finish(options_.on_error == "skip", host_);
        if (items.empty())
            throw InputError(
                fmt::format("`include` and `exclude` leave no row of {}\ncompare their values with the table's",
                            layout.table.origin()));
        if (!options_.pattern.empty()) imaging::read_names(items, options_.pattern, options_.images, images.formats());
        imaging::attach_masks(items, options_, host_);
        return items;
    }

private:
    struct Columns {
        std::optional<std::size_t> group;
        std::optional<std::size_t> source;
        std::vector<std::size_t> label = {};
        std::vector<std::size_t> used = {}; ///< the others whose text reaches the results
    };

    bool in_first_format() const { return read_shared<ListingOptions>(options_.table).in_first_format(); }

    tables::Sheet read_sheet() const {
        tables::Sheet sheet = tables::read_sheet(options_.path, options_.sheet, options_.encoding);
        const bool workbook = sheet.separator == 0;
        if (workbook && !options_.encoding.empty())
            throw InputError(
                fmt::format("{} is a workbook, which names its own `encoding`\nleave it out", sheet.origin));
        if (!workbook && !options_.sheet.empty())
            host_.warn(fmt::format("{} is no workbook, so `sheet` is not used\nleave it out", sheet.origin));
        if (sheet.garbled && options_.encoding.empty() && in_first_format())
            return tables::read_sheet(options_.path, {}, "windows-1252");
        return sheet;
    }

    bool in_names(const std::string& field) const {
        return options_.pattern.find('{' + field + '}') != std::string::npos;
    }

    [[noreturn]] static void refuse_doubtful_patients(const Table& table, std::size_t column) {
        throw InputError(
            fmt::format("{0}: the column {1} may not name patients, since many rows share each of its values\n"
                        "if it does, set group_column = {1}; else name the right one, or none with group_column = \"\"",
                        table.origin(), names_of(table, {column})));
    }

    Columns columns_of(const Layout& layout, const Strata& strata) const {
        const Table& table = layout.table;
        std::vector<std::size_t> label;
        if (!options_.label_column.empty()) label.push_back(table.column(options_.label_column));
        for (const std::string& name : options_.class_columns) label.push_back(table.column(name));

        std::vector<std::size_t> taken = label;
        taken.push_back(layout.image_column);
        const auto take = [&](const std::optional<std::string>& given,
                              std::initializer_list<const char*> usual) -> std::optional<std::size_t> {
            if (given && !given->empty()) return taken.emplace_back(table.column(*given));
            if (given && !in_first_format()) return std::nullopt;
            for (const char* name : usual)
                if (const auto found = table.find(name); found && std::ranges::count(taken, *found) == 0)
                    return taken.emplace_back(*found);
            return std::nullopt;
        };
        Columns columns{take(options_.group_column, {"patient_id", "patient", "group"}),
                        take(options_.source_column, {"source"})};
        if (in_names("group")) columns.group.reset();
        if (in_names("source")) columns.source.reset();
        columns.used = strata.columns();
        if (columns.group && !options_.group_column && !in_first_format() && !holds_patients(table, *columns.group)) {
            if (std::ranges::count(columns.used, *columns.group) == 0) refuse_doubtful_patients(table, *columns.group);
            columns.group.reset();
        }
        std::ranges::copy(columns.used, std::back_inserter(taken));
        for (const auto& column : {columns.group, columns.source, std::optional(layout.image_column)})
            if (column) columns.used.push_back(*column);
        if (!options_.labelled) return columns;
        columns.label = label.empty() ? Labels::find_columns(table, taken) : label;
        if (columns.label.empty() && table.rows().front().filled() > 1)
            throw InputError(fmt::format(
                "{}: no named column is left for the label\nchoose one with `label_column`, or set `labelled = false`",
                table.origin()));
        return columns;
    }

    /// Says how the table was understood, since some of that may be a guess.
    void describe(const Layout& layout, const Columns& columns) const {
        const Table& table = layout.table;
        std::string text = fmt::format("{}: data from line {}, images from {}", table.origin(),
                                       table.rows().front().line, names_of(table, {layout.image_column}));
        if (!columns.label.empty()) text += ", labels from " + names_of(table, columns.label);
        if (columns.group) text += ", patients from " + names_of(table, {*columns.group});
        if (columns.source) text += ", sources from " + names_of(table, {*columns.source});
        host_.note(text);
    }

    Options options_;
    Host host_;
};

} // namespace fovea::label_table

FOVEA_DATASET(fovea::label_table::LabelTable, "table")
