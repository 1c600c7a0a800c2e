#include "report.hpp"

#include "imaging/maps/map_files.hpp"
#include "recorded_maps.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/ranges.h>

namespace fovea::explain {
namespace {

/// One for each explainer, under its name.
using Results = std::vector<metrics::Estimates>;

/// Fewer images than this give a bootstrap too little to resample.
constexpr std::size_t enough_images = 10;

blocks::Estimate figure(const metrics::Estimates& result, const char* key) {
    const blocks::Estimate* found = result.find(key);
    return found != nullptr ? *found : blocks::Estimate{};
}

std::string faithfulness(const Results& results) {
    const auto& best =
        *std::ranges::min_element(results, {}, [](const auto& each) { return figure(each, "deletion").value; });
    const std::string scores =
        fmt::format("On {}, {} has {} {:.2f}, against {:.2f} for a random order; lower is more faithful.",
                    pipeline::counted(best.images, "photograph"), best.name,
                    results.size() == 1 ? "a deletion score of" : "the best deletion score,",
                    figure(best, "deletion").value, figure(best, "deletion_random").value);
    if (best.images < enough_images) return scores + " These are too few to tell a map from chance.";

    std::vector<std::string> better;
    for (const metrics::Estimates& result : results)
        if (figure(result, "deletion_gain").low > 0) better.push_back(result.name);
    const bool one = results.size() == 1;
    if (better.empty()) return scores + (one ? " It is not" : " No explainer is") + " shown to beat the random order.";
    if (better.size() == results.size())
        return scores + (one ? " It" : " Every explainer") + " is shown to beat the random order.";
    return fmt::format("{} The random order is shown to be beaten only by {}.", scores, fmt::join(better, " and "));
}

std::string finding(const RecordedMaps& maps, const Results& results) {
    std::string text = maps.deletion().empty()
                           ? fmt::format("Maps of {} are in maps/.", pipeline::counted(results[0].images, "photograph"))
                           : faithfulness(results);
    const auto& best =
        *std::ranges::max_element(results, {}, [](const auto& each) { return figure(each, "pixel_auc").value; });
    if (const double auc = figure(best, "pixel_auc").value; !std::isnan(auc))
        return text + fmt::format(" The marked lesions are found {}by {}, with a pixel AUC of {:.2f}; 0.5 is chance.",
                                  results.size() == 1 ? "" : "best ", best.name, auc);
    if (maps.deletion().empty()) text += " Nothing here measures them; lesion masks in data.masks would.";
    return text;
}

blocks::Plot curves(const RecordedMaps& maps) {
    blocks::Plot plot{"Deleting what each map ranks highest",
                      {"Share of the eye deleted", "percent", Range{0, 1}},
                      {"Mean probability of the class explained", "percent", Range{0, 1}}};
    const auto add = [&](const std::string& name, const char* style, const Curve& curve) {
        blocks::Series& series = plot.series.emplace_back(blocks::Series{name, style, {}, curve});
        for (std::size_t step = 0; step < curve.size(); ++step) series.x.push_back(1.0 * step / (curve.size() - 1));
    };
    for (const std::string& name : maps.explainers().keys()) add(name, "line", maps.mean_curve(name));
    add("random order", "guide", maps.mean_curve());
    plot.caption = fmt::format("Patches {}. The sooner a curve falls, the more the model relied on what the map marks. "
                               "The deletion score is the area under it.",
                               maps.deletion());
    return plot;
}

blocks::Table table_of(const RecordedMaps& maps, const Results& results) {
    const std::map<std::string, blocks::Column> columns{
        {"deletion", {"deletion", "number", "the class's mean probability as the eye is deleted in the map's order"}},
        {"deletion_random", {"at random", "number", "the same in a random order"}},
        {"deletion_gain", {"gain", "number", "how much lower the map's score is; above 0 it beats chance"}},
        {"pixel_auc",
         {"pixel AUC", "number",
          "how often a lesion's pixel outranks another pixel of a lit disc, over all images together"}},
        {"mean_pixel_auc", {"mean pixel AUC", "number", "the same within each image that has a lesion, averaged"}}};
    blocks::Table table{.columns = {{"explainer"}, {"maps", "integer"}}};
    if (maps.masks() > 0) table.columns.push_back({"with a mask", "integer"});
    for (const auto& [key, estimate] : results[0].figures) table.columns.push_back(columns.at(key));
    for (const metrics::Estimates& result : results) {
        auto& row = table.rows.emplace_back(std::vector<Value>{result.name, result.images});
        if (maps.masks() > 0) row.emplace_back(maps.masks());
        for (const auto& [key, estimate] : result.figures) row.emplace_back(estimate);
    }
    return table;
}

/// Says once what holds for all the maps that have no scale.
blocks::Text legend_of(const RecordedMaps& maps) {
    std::vector<std::string> sentences;
    bool unscaled = false;
    for (const std::string& name : maps.explainers().keys()) {
        const auto info = maps.explainers()[name].as<MapInfo>();
        if (info.scale) sentences.push_back(name + ": " + maps::legend(info));
        else if (!info.about.empty()) sentences.push_back(fmt::format("{} is the {}.", name, info.about));
        unscaled = unscaled || !info.scale;
    }
    if (unscaled) sentences.push_back(maps::legend({}));
    return {fmt::to_string(fmt::join(sentences, " ")), "note"};
}

} // namespace

Summary report(Run run, const Options& options) {
    const RecordedMaps maps(run, options);
    run.write("images.csv", maps.images_csv());
    Results results;
    Value entries = Value::list();
    for (const std::string& name : maps.explainers().keys()) {
        metrics::Estimates& result = results.emplace_back(maps.measure(name, options.seed));
        result.name = name;
        entries.push(Value::table({{"explainer", name}}).update(result).set("masks", maps.masks()));
    }
    Summary summary{"Maps",
                    Value::table({{"results", entries}}),
                    {blocks::Text{finding(maps, results), "finding"}},
                    table_of(maps, results)};

    const std::vector<blocks::Pictures> cards = maps.gallery(options.gallery);
    if (!cards.empty()) summary.blocks.insert(summary.blocks.end(), {cards.front(), legend_of(maps)});
    if (!maps.deletion().empty()) summary.blocks.emplace_back(curves(maps));
    summary.blocks.emplace_back(summary.table);
    if (cards.size() > 1) {
        summary.blocks.emplace_back(
            blocks::Heading{cards.size() == results[0].images
                                ? "The other photographs"
                                : fmt::format("{} more of the photographs, evenly spaced", cards.size() - 1)});
        summary.blocks.insert(summary.blocks.end(), cards.begin() + 1, cards.end());
    }
    maps.recorded().complete(summary, maps.recorded().decision(options.decision));
    // The explainers call the model themselves, so nobody has counted or timed its passes.
    summary.figures.set("forward_passes", {}).set("timing", Value::table());
    return summary;
}

} // namespace fovea::explain
