#include "io/csv_writer.hpp"
#include "runs/sections.hpp"

#include <algorithm>
#include <set>

namespace fovea::compare {
namespace {

/// "robust", "broken: normal".
std::string in_words(const ImageResult& seen) {
    if (seen.worst.right) return std::string(seen.taken.searched() ? seen.verdict() : "right");
    return (seen.taken.right ? "broken: " : "wrong: ") + seen.answer();
}

/// Both have a row for each image and case, and columns for each model.
struct Listing {
    const Comparison* comparison;
    files::CsvWriter csv;
    blocks::Table disagreements;

    void add(std::size_t data, std::size_t of_case, const std::string& key, const Item& item) {
        const ComparedCase& where = comparison->cases()[of_case];
        std::vector<Value> row{item.name, item.label, comparison->data()[data]};
        std::vector<Value> shown = row;
        if (comparison->attacked()) {
            row.insert(row.end(), {where.perturbation, where.strength, where.optimizer});
            shown.emplace_back(where.title());
        }
        std::set<bool> outcomes;
        for (std::size_t model = 0; model < comparison->models().size(); ++model) {
            const Cell& cell = comparison->cell(model, data, of_case);
            const auto found = cell.find(key);
            if (found == cell.end() || !found->second.answered()) {
                row.resize(row.size() + (comparison->attacked() ? 3 : 1));
                if (found != cell.end() && found->second.entry->question().quantity)
                    row.back() = found->second.taken.of->value();
                shown.emplace_back();
                continue;
            }
            const ImageResult& seen = found->second;
            row.emplace_back(seen.name_of(seen.taken.predicted));
            if (comparison->attacked()) row.insert(row.end(), {seen.verdict(), seen.answer()});
            shown.emplace_back(in_words(seen));
            outcomes.insert(seen.worst.right);
        }
        csv.row(row);
        if (outcomes.size() > 1) disagreements.rows.push_back(shown);
    }
};

/// The key of each image that any model met, by the image's name.
std::vector<std::pair<std::string, const Item*>> images_of(const Comparison& comparison, std::size_t data,
                                                           std::size_t of_case) {
    std::map<std::string, const Item*> items;
    for (std::size_t model = 0; model < comparison.models().size(); ++model)
        for (const auto& [key, seen] : comparison.cell(model, data, of_case)) items.emplace(key, &seen.taken.item());
    std::vector<std::pair<std::string, const Item*>> images(items.begin(), items.end());
    std::ranges::stable_sort(images, {}, [](const auto& image) { return std::string_view(image.second->name); });
    return images;
}

} // namespace

void add_each_image(Summary& summary, const Comparison& comparison, Run run) {
    std::vector<std::string> header{"image", "label", "data"};
    blocks::Table table{.columns = {{"Image"}, {"Label"}, {"Data"}},
                        .caption = "Those that some model gets right and another does not. images.csv holds them all."};
    if (comparison.attacked()) {
        header.insert(header.end(), {"perturbation", "strength", "optimizer"});
        table.columns.push_back({"Perturbation"});
    }
    for (const std::string& model : comparison.models()) {
        header.push_back("predicted_" + model);
        if (comparison.attacked()) header.insert(header.end(), {"verdict_" + model, "worst_prediction_" + model});
        table.columns.push_back({model});
    }
    Listing listing{&comparison, files::CsvWriter(header), table};
    for (std::size_t data = 0; data < comparison.data().size(); ++data)
        for (std::size_t i = comparison.attacked() ? 1 : 0; i < comparison.cases().size(); ++i)
            for (const auto& [key, item] : images_of(comparison, data, i)) listing.add(data, i, key, *item);
    run.write("images.csv", listing.csv.text());
    if (!listing.disagreements.rows.empty())
        summary.blocks.insert(summary.blocks.end(),
                              {blocks::Heading{"Photographs on which they differ"}, listing.disagreements});
}

} // namespace fovea::compare
