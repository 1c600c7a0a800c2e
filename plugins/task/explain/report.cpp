#include "report.hpp"

#include "lesions.hpp"
#include "maps/map_files.hpp"
#include "pipeline/names.hpp"
#include "pipeline/recorded.hpp"

#include <fmt/format.h>

#include <numeric>

namespace fovea::explain {
namespace {

/// The records, read back.
class Maps {
public:
    Maps(Run run, const Options& options)
        : recorded_(run, [this](const Value& record) { add(record); }),
          decision_(recorded_.decision(options.decision)) {}

    const pipeline::Recorded& recorded() const { return recorded_; }
    const Value& explainers() const { return recorded_.details()["explainers"]; }

    metrics::Estimates measure(const std::string& explainer, std::uint64_t seed) const {
        if (masked_.empty()) return {};
        const std::vector<int> patients = recorded_.groups();
        std::vector<int> groups;
        groups.reserve(masked_.size());
        for (const std::size_t image : masked_)
            groups.push_back(patients.empty() ? static_cast<int>(image) : patients[image]);
        return pixel_aucs(tallies_.at(explainer), groups, seed);
    }

    /// A row for each image and explainer.
    std::string images_csv() const {
        std::vector<std::string> header{"image", "label", "explainer", "predicted", "explained",
                                        "score", "map",   "overlay",   "pixel_auc"};
        recorded_.add_origin_columns(header);
        files::CsvWriter csv(header);
        for (std::size_t i = 0; i < records_.size(); ++i)
            for (const std::string& name : explainers().keys()) {
                const Value& map = records_[i]["maps"][name];
                std::vector<Value> row{records_[i]["name"], records_[i]["label"],     name,
                                       predicted(i),        records_[i]["explained"], score(i),
                                       map["file"],         map["overlay"],           map["pixel_auc"]};
                recorded_.add_origin(row, i);
                csv.row(row);
            }
        return csv.text();
    }

    /// Evenly spaced among all the images; for a detector, from the highest score down.
    std::vector<blocks::Pictures> gallery(std::size_t most) const {
        std::vector<std::size_t> order(records_.size());
        std::iota(order.begin(), order.end(), 0);
        if (decision_.scores())
            std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return score(i); });
        std::vector<blocks::Pictures> cards;
        const std::size_t count = std::min(most, order.size());
        cards.reserve(count);
        for (std::size_t i = 0; i < count; ++i)
            cards.push_back(card(order[i * (order.size() - 1) / std::max<std::size_t>(count - 1, 1)]));
        return cards;
    }

private:
    void add(const Value& record) {
        const Value& tallies = record["tallies"];
        if (tallies.size() > 0) masked_.push_back(records_.size());
        for (const std::string& name : tallies.keys()) tallies_[name].push_back(tallies[name].as<Tally>());
        records_.push_back(Value(record).set("tallies", {}));
    }

    std::vector<float> outputs(std::size_t image) const { return records_[image]["outputs"].as<std::vector<float>>(); }
    double score(std::size_t image) const { return decision_.scores() ? decision_.score(outputs(image)) : undefined; }
    std::string predicted(std::size_t image) const {
        return decision_.answers().empty() ? "" : decision_.answers()[decision_.answer(outputs(image))];
    }

    blocks::Pictures card(std::size_t image) const {
        const Value& record = records_[image];
        blocks::Pictures card{record["name"].text(),
                              {{record["photograph"].text(), record["label"].value_or("photograph")}}};
        if (record.has("lesions")) card.shots.push_back({record["lesions"].text(), "lesion mask"});
        for (const std::string& name : explainers().keys()) {
            const double auc = record["maps"][name]["pixel_auc"].number();
            card.shots.push_back({record["maps"][name]["overlay"].text(),
                                  std::isnan(auc) ? name : fmt::format("{}, pixel AUC {:.2f}", name, auc)});
        }
        if (decision_.scores()) card.caption = fmt::format("Score {:.4g}. ", score(image));
        if (!predicted(image).empty()) card.caption += fmt::format("The model says “{}”.", predicted(image));
        return card;
    }

    std::vector<Value> records_;
    std::vector<std::size_t> masked_;
    std::map<std::string, std::vector<Tally>> tallies_; ///< in step with `masked_`
    pipeline::Recorded recorded_;
    pipeline::Decision decision_;
};

} // namespace

Summary report(Run run, const Options& options) {
    const Maps maps(run, options);
    run.write("images.csv", maps.images_csv());
    const std::size_t images = maps.recorded().items().size();
    Summary summary{"Maps"};
    summary.table.columns = {
        {"explainer"},
        {"maps", "integer"},
        {"with a mask", "integer"},
        {"pixel AUC", "number",
         "how often a lesion's pixel outranks another pixel of a lit disc, over all images together"},
        {"mean pixel AUC", "number", "the same within each image that has a lesion, averaged"}};
    std::string finding = fmt::format("Maps of {} are in maps/.", pipeline::counted(images, "photograph"));
    Value results = Value::list();
    std::vector<Value> legends;
    for (const std::string& name : maps.explainers().keys()) {
        const metrics::Estimates estimates = maps.measure(name, options.seed);
        results.push(
            Value::table({{"explainer", name}}).update(estimates).set("images", images).set("masks", estimates.images));
        legends.emplace_back(blocks::Text{name + ": " + maps::legend(maps.explainers()[name].as<MapInfo>()), "note"});
        auto& row = summary.table.rows.emplace_back(std::vector<Value>{name, images, estimates.images});
        for (const auto& [key, estimate] : estimates.figures) row.emplace_back(estimate);
        summary.table.columns.resize(row.size());
        if (const blocks::Estimate* auc = estimates.find("pixel_auc"); auc != nullptr && !std::isnan(auc->value))
            finding += fmt::format(" {} finds the marked lesions with a pixel AUC of {:.2f}; 0.5 is chance.", name,
                                   auc->value);
    }
    summary.figures.set("results", results);
    summary.blocks = {blocks::Text{finding, "finding"}, summary.table};

    const std::vector<blocks::Pictures> cards = maps.gallery(options.gallery);
    if (!cards.empty()) {
        summary.blocks.emplace_back(blocks::Heading{
            cards.size() == images ? "Each photograph"
                                   : fmt::format("{} of the photographs, evenly spaced", cards.size())});
        summary.blocks.insert(summary.blocks.end(), legends.begin(), legends.end());
        summary.blocks.insert(summary.blocks.end(), cards.begin(), cards.end());
    }
    maps.recorded().complete(summary);
    return summary;
}

} // namespace fovea::explain
