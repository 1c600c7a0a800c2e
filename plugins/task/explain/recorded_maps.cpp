#include "recorded_maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fovea::explain {
namespace {

/// A little under what a report embeds.
constexpr double most_picture_bytes = 6.5e6;

} // namespace

RecordedMaps::RecordedMaps(Run run, const Options& options)
    : recorded_(run, [this](const pipeline::ImageRecord& record) { add(record.all.as<ExplainedImage>()); }),
      decision_(recorded_.decision(options.decision)) {}

void RecordedMaps::add(ExplainedImage record) {
    if (!record.overlaps.empty()) masked_.push_back(records_.size());
    for (auto& [name, overlap] : std::exchange(record.overlaps, {})) overlaps_[name].push_back(std::move(overlap));
    records_.push_back(std::move(record));
}

Curve RecordedMaps::curve(std::size_t image, const std::string& explainer) const {
    return explainer.empty() ? records_[image].deletion_random : records_[image].maps.at(explainer).deletion;
}

std::vector<double> RecordedMaps::scores(const std::string& explainer) const {
    std::vector<double> scores(records_.size());
    for (std::size_t image = 0; image < scores.size(); ++image) scores[image] = deletion_score(curve(image, explainer));
    return scores;
}

Curve RecordedMaps::mean_curve(const std::string& explainer) const {
    Curve mean;
    for (std::size_t image = 0; image < records_.size(); ++image) {
        const Curve own = curve(image, explainer);
        mean.resize(own.size());
        for (std::size_t step = 0; step < own.size(); ++step) mean[step] += own[step] / records_.size();
    }
    return mean;
}

metrics::Estimates RecordedMaps::measure(const std::string& explainer, std::uint64_t seed) const {
    std::vector<int> patients = recorded_.groups();
    if (patients.empty()) {
        patients.resize(records_.size());
        std::iota(patients.begin(), patients.end(), 0);
    }
    metrics::Estimates estimates{.images = records_.size()};
    if (!deletion().empty()) estimates = deletion_scores(scores(explainer), scores({}), patients, seed);
    if (masked_.empty()) return estimates;
    std::vector<int> groups(masked_.size());
    std::ranges::transform(masked_, groups.begin(), [&](std::size_t image) { return patients[image]; });
    std::ranges::copy(pixel_aucs(overlaps_.at(explainer), groups, seed).figures, std::back_inserter(estimates.figures));
    return estimates;
}

std::string RecordedMaps::predicted(std::size_t image) const {
    return decision_.answers().empty() ? "" : decision_.answers()[decision_.answer(outputs(image))];
}

std::string RecordedMaps::images_csv() const {
    std::vector<std::string> header{"image", "label",   "explainer", "predicted", "explained",      "score",
                                    "map",   "overlay", "pixel_auc", "deletion",  "deletion_random"};
    recorded_.add_origin_columns(header);
    files::CsvWriter csv(header);
    for (std::size_t i = 0; i < records_.size(); ++i)
        for (const std::string& name : explainers().keys()) {
            const Item& item = recorded_.items()[i];
            const DrawnMap& map = records_[i].maps.at(name);
            std::vector<Value> row{item.name, item.label, name, predicted(i), records_[i].explained, score(i)};
            row.insert(row.end(), {map.file, map.overlay, map.pixel_auc, deletion_score(curve(i, name)),
                                   deletion_score(curve(i, {}))});
            recorded_.add_origin(row, i);
            csv.row(row);
        }
    return csv.text();
}

std::vector<blocks::Pictures> RecordedMaps::gallery(std::size_t most) const {
    std::vector<std::size_t> order(records_.size());
    std::iota(order.begin(), order.end(), 0);
    if (decision_.scores()) std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return score(i); });
    for (std::size_t count = std::min(most, order.size());;) {
        std::vector<blocks::Pictures> cards;
        double bytes = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t image = order[i * (order.size() - 1) / std::max<std::size_t>(count - 1, 1)];
            cards.push_back(card(image));
            bytes += records_[image].picture_bytes;
        }
        if (count <= 1 || !(bytes > most_picture_bytes)) return cards;
        count = std::max<std::size_t>(1, static_cast<std::size_t>(count * most_picture_bytes / bytes));
    }
}

blocks::Pictures RecordedMaps::card(std::size_t image) const {
    const ExplainedImage& record = records_[image];
    const Item& item = recorded_.items()[image];
    blocks::Pictures card{item.name, {{record.photograph, item.label.empty() ? "photograph" : item.label}}};
    if (record.lesions) card.shots.push_back({*record.lesions, "lesion mask"});
    for (const std::string& name : explainers().keys()) {
        const DrawnMap& map = record.maps.at(name);
        std::string caption = name;
        if (map.blank) caption += "\nnothing to show";
        if (!deletion().empty()) caption += fmt::format("\ndeletion {:.2f}", deletion_score(curve(image, name)));
        if (!std::isnan(map.pixel_auc)) caption += fmt::format("\npixel AUC {:.2f}", map.pixel_auc);
        card.shots.push_back({map.picture, caption});
    }
    if (decision_.scores()) card.caption = fmt::format("Score {:.4g}. ", score(image));
    if (!predicted(image).empty()) card.caption += fmt::format("The model says “{}”.", predicted(image));
    if (const std::string& explained = record.explained; !explained.empty() && explained != predicted(image))
        card.caption += fmt::format(" The maps explain “{}”.", explained);
    if (!deletion().empty())
        card.caption += fmt::format(" Deletion in a random order scores {:.2f}.", deletion_score(curve(image, {})));
    return card;
}

} // namespace fovea::explain
