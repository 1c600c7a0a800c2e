#include "folds.hpp"

#include "numerics/metrics/bootstrap.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/results/tables.hpp"

#include <fovea/grid.hpp>

#include <fmt/format.h>

#include <cmath>

namespace fovea::train {

void run_folds(Host host, Run run, const recipe::Options& options) {
    std::vector<Combination> folds;
    folds.reserve(*options.folds);
    for (int fold = 0; fold < *options.folds; ++fold)
        folds.push_back({fmt::format("fold-{}", fold), options.config_of_fold(fold)});
    run_each(host, run, folds, [&](std::size_t fold, const Value& summary) {
        pipeline::record_once(run, "data", summary["hashes"]["data"], "the data");
        const std::string key = fmt::format("fold/{:03}", fold);
        if (run.find(key).is_null()) run.append(key, Value::table({{"fold", fold}}).update(summary["test"]));
    });
}

Summary report_folds(Run run, const recipe::Options& options) {
    Value folds = Value::list();
    run.each("fold/", [&](const Value& fold) { folds.push(fold); });
    Summary summary{"Cross-validation", Value::table({{"folds", folds}})};
    std::string finding = fmt::format("{} of {} folds are trained; each has its model and report in its own folder.",
                                      folds.size(), *options.folds);
    results::FigureTable table({{"Fold", "integer"}});
    std::map<std::string, std::vector<double>> values;
    for (const Value& fold : folds.items()) {
        table.add({fold["fold"]}, fold);
        for (const std::string& key : fold["intervals"].keys()) values[key].push_back(fold[key].number());
    }
    for (const auto& [key, each] : values) summary.figures.set(key, metrics::mean(each));
    summary.table = table.of(results::main_keys());
    if (const std::string key = values.contains("accuracy") ? "accuracy" : "auc";
        !std::isnan(summary.figures[key].number()))
        finding += fmt::format(" The mean {} on their test parts is {}.", results::NamedFigure(key).words(),
                               results::in_words(summary.figures, key));
    summary.blocks = {blocks::Text{finding, "finding"}, summary.table};
    summary.table.caption = finding;
    return summary;
}

} // namespace fovea::train
