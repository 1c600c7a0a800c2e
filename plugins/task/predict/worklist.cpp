#include "worklist.hpp"

#include <algorithm>
#include <numeric>

namespace fovea::predict {

blocks::Table write_worklist(Run run, const pipeline::Predictions& predictions) {
    const auto score = [&](std::size_t image) { return predictions.decision().score(predictions.outputs(image)); };
    std::vector<std::size_t> order(predictions.items().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), score);

    files::CsvWriter csv({"image", "group", "predicted", "score", "probability", "outside_support"});
    blocks::Table table{
        .title = "From the highest score down",
        .columns = {{"Image"},
                    {"Patient"},
                    {"Answer"},
                    {"Score", "number"},
                    {"Probability of disease", "percent"},
                    {"Note", "text",
                     "an unusual score lies beyond most that the calibrator saw, so its probability is less sure"}},
        .caption = "worklist.csv holds the same."};
    for (const std::size_t i : order) {
        const Item& item = predictions.items()[i];
        const bool usual = predictions.recorded().calibrator()->supports(score(i));
        std::vector<Value> row{item.name,    item.group, predictions.predicted(i), score(i), predictions.probability(i),
                               usual ? 0 : 1};
        csv.row(row);
        row.back() = usual ? "" : "unusual score";
        table.rows.push_back(std::move(row));
    }
    for (const Item& item : predictions.recorded().skipped())
        csv.row(table.rows.emplace_back(std::vector<Value>{item.name, item.group, "not assessed", {}, {}, {}}));
    run.write("worklist.csv", csv.text());
    return table;
}

} // namespace fovea::predict
