#include "tasks/pipeline/records/duplicates.hpp"

#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/image_record.hpp"

#include <unordered_map>

namespace fovea::pipeline {

void add_duplicates(Run run, Summary& summary) {
    std::unordered_map<std::string, std::string> first_with_hash;
    Value duplicates = Value::list();
    blocks::Table table{.columns = {{"Image"}, {"Is the same as"}}};
    std::vector<std::string> lines;
    run.each(image_prefix, [&](const Value& stored) {
        const auto record = stored.as<ImageRecord>();
        if (!record.item.skipped.empty()) return;
        const auto [first, unique] = first_with_hash.emplace(record.hash, record.item.name);
        if (unique) return;
        duplicates.push(Value::table({{"image", record.item.name}, {"same_as", first->second}}));
        table.rows.push_back({record.item.name, first->second});
        lines.push_back(record.item.name + " is a duplicate of " + first->second);
    });
    if (table.rows.empty()) return;
    const std::string count = "The figures include " + counted(table.rows.size(), "duplicate image");
    summary.figures.set("duplicates", duplicates);
    summary.table.caption += (summary.table.caption.empty() ? "" : "\n") + count + "; see the report.";
    summary.blocks.insert(summary.blocks.end(), {blocks::Text{count + ":\n" + first_few(lines, "\n"), "warning"},
                                                 blocks::Heading{"Duplicates"}, table});
}

} // namespace fovea::pipeline
