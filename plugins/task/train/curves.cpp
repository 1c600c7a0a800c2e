#include "curves.hpp"

#include "tasks/results/figure.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::train {
namespace {

/// `keys` lead from an epoch's record to the figure.
blocks::Series series(const Value& epochs, const std::string& name, const std::vector<std::string>& keys) {
    constexpr std::size_t most_marks = 30;
    blocks::Series series{name, epochs.size() > most_marks ? "line" : "marked"};
    for (const Value& epoch : epochs.items()) {
        const Value* figure = &epoch;
        for (const std::string& key : keys) figure = &(*figure)[key];
        series.x.push_back(epoch["epoch"].number());
        series.y.push_back(figure->number());
    }
    return series;
}

} // namespace

std::vector<blocks::Plot> curves(const Value& epochs) {
    std::vector<blocks::Plot> plots;
    const auto add = [&](const std::string& title, const blocks::Axis& figure, std::vector<blocks::Series> lines) {
        std::erase_if(lines, [](const blocks::Series& line) { return std::isnan(line.y.front()); });
        if (!lines.empty()) plots.push_back({title + ": " + figure.label, {"Epoch", "integer"}, figure, lines});
    };
    const std::vector<std::string>& sources = epochs.at(0)["validation"]["sources"].keys();
    for (const char* key : {"accuracy", "auc", "loss", "healthy_score"}) {
        std::vector lines{series(epochs, sources.empty() ? "" : "all", {"validation", key})};
        for (const std::string& source : sources)
            lines.push_back(
                series(epochs, source.empty() ? "no source" : source, {"validation", "sources", source, key}));
        const results::NamedFigure named(key);
        add("Validation", {named.words(), named.column().format}, lines);
    }
    for (const std::string& key : epochs.at(0)["losses"].keys())
        add("Training", {key == "loss" ? key : key + " loss"}, {series(epochs, "", {"losses", key})});
    return plots;
}

} // namespace fovea::train
