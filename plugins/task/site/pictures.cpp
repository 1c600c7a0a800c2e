#include "pictures.hpp"

#include "tasks/images/preview.hpp"
#include "tasks/results/tables.hpp"

#include <numeric>

namespace fovea::site {
namespace {

/// The share of a side's photographs that are more familiar than each one shown.
constexpr std::array shown_ranks{0.1, 0.35, 0.65, 0.9};

std::string picture_of(const std::string& side, std::size_t place) {
    return fmt::format("pictures/{}-{}.jpg", side, place);
}

} // namespace

void save_pictures(Run run, const std::string& side, const results::RecordedAnswers& answers,
                   const pipeline::Data& data, const imaging::Fit& fit, const home::Familiarity& familiarity) {
    const results::Rows rows = answers.assessed();
    const home::Photographs photographs = home::Photographs::of(answers, rows);
    std::vector<std::pair<double, const results::Answer*>> ranked;
    for (std::size_t i = 0; i < photographs.size(); ++i) {
        // Each of home's own is its own nearest neighbour, so the distance from the mean ranks them.
        const home::Appearance point = familiarity.whitened(photographs.appearances[i]);
        ranked.emplace_back(std::inner_product(point.begin(), point.end(), point.begin(), 0.0), rows.all[i].of);
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& each) { return each.first; });
    for (std::size_t place = 0; place < shown_ranks.size() && !ranked.empty(); ++place) {
        const results::Answer& answer = *ranked[static_cast<std::size_t>(shown_ranks[place] * ranked.size())].second;
        const auto item = std::ranges::find(data.items(), answer.item.name, &Item::name);
        if (item == data.items().end()) continue;
        const pipeline::Loaded image = data.load(item - data.items().begin(), fit);
        if (image.skipped.empty() && image.hash == answer.hash)
            run.write(picture_of(side, place), pipeline::preview(image.picture.view()));
    }
}

void add_pictures(Summary& summary, Run run) {
    results::add(summary,
                 {blocks::Heading{"Side by side"},
                  blocks::Text{"As the model sees them, from the most like home to the least. Home's are shown "
                               "only if its photographs are still where they were.",
                               "note"}});
    for (std::size_t place = 0; place < shown_ranks.size(); ++place) {
        blocks::Pictures pair{fmt::format("At {:.0f}% of the way", 100 * shown_ranks[place])};
        for (const auto& [side, caption] : {std::pair{"home", "At home"}, {"here", "Here"}})
            if (std::filesystem::exists(run.directory() / picture_of(side, place)))
                pair.shots.push_back({picture_of(side, place), caption});
        if (!pair.shots.empty()) results::add(summary, {pair});
    }
}

} // namespace fovea::site
