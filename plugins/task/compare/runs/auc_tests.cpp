#include "runs/sections.hpp"
#include "statistics/auc_difference.hpp"

#include <cmath>

namespace fovea::compare {
namespace {

struct AucTest {
    const std::pair<Side, Side>* pair;
    std::size_t data;
    std::size_t images;
    metrics::AucDifference found;
};

AucTest test_of(const Grid& grid, const std::pair<Side, Side>& pair, std::size_t data) {
    const Cell& others = grid.cell(pair.second.models.front(), data, 0);
    std::vector<ImageResult> images;
    std::vector<double> first;
    std::vector<double> second;
    std::vector<char> diseased;
    for (const auto& [key, seen] : grid.cell(pair.first.models.front(), data, 0)) {
        if (!others.contains(key)) continue;
        const std::optional<Ranked>& before = seen.eye->ranked;
        const std::optional<Ranked>& after = others.at(key).eye->ranked;
        if (!before || !after || before->diseased != after->diseased) continue;
        images.push_back(seen);
        first.push_back(before->score);
        second.push_back(after->score);
        diseased.push_back(before->diseased ? 1 : 0);
    }
    return {&pair, data, images.size(), metrics::auc_difference(first, second, diseased, patients_of(images))};
}

} // namespace

void add_auc_tests(Summary& summary, const Grid& grid) {
    std::vector<AucTest> tests;
    for (const auto& pair : grid.pairs()) {
        if (pair.first.models.size() > 1 || pair.second.models.size() > 1) continue;
        for (std::size_t data = 0; data < grid.data().size(); ++data)
            if (const AucTest test = test_of(grid, pair, data); !std::isnan(test.found.first)) tests.push_back(test);
    }
    if (tests.empty()) return;
    std::vector<double> corrected(tests.size());
    std::ranges::transform(tests, corrected.begin(), [](const AucTest& test) { return test.found.p; });
    corrected = metrics::holm(corrected);

    Value entries = Value::list();
    blocks::Table table{"AUC of disease",
                        {{"Data"},
                         {"Baseline"},
                         {"Model"},
                         {"Images", "integer"},
                         {"Baseline's AUC", "number"},
                         {"Model's AUC", "number"},
                         {"Difference", "number"},
                         {"p", "number"},
                         {"Corrected", "number"}},
                        {},
                        "DeLong's test, which counts a patient's photographs together where patients are known. The "
                        "corrected p allows for the number of rows (Holm)."};
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const auto& [pair, data, images, found] = tests[i];
        const Range interval{found.difference.low, found.difference.high};
        entries.push(Value::table({{"figure", "auc"},
                                   {"baseline", pair->first.name},
                                   {"model", pair->second.name},
                                   {"data", grid.data()[data]},
                                   {"images", images},
                                   {"baseline_value", found.first},
                                   {"value", found.second},
                                   {"difference", found.difference.value},
                                   {"p", found.p},
                                   {"p_holm", corrected[i]},
                                   {"intervals", Value::table({{"difference", interval}})}}));
        table.rows.push_back({grid.data()[data], pair->first.name, pair->second.name, images, found.first, found.second,
                              found.difference, found.p, corrected[i]});
    }
    summary.figures.set("auc_tests", entries);
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Ranking"}, table});
}

} // namespace fovea::compare
