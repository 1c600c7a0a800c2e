#include "folds.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fovea::train {

void run_folds(Host host, Run run, const Options& options) {
    for (int fold = 0; fold < *options.folds; ++fold) {
        if (!run.owns(fold)) continue;
        host.note(fmt::format("fold {} of 0 to {}", fold, *options.folds - 1));
        // A finished fold is resumed too, which checks that its images are still the same.
        const Value summary = run.run_config(fmt::format("fold-{}", fold), options.config_of_fold(fold));
        const std::string key = fmt::format("fold/{:03}", fold);
        if (run.find(key).is_null()) run.append(key, Value::table({{"fold", fold}}).update(summary["test"]));
    }
}

Summary report_folds(Run run, const Options& options) {
    Value folds = Value::list();
    run.each("fold/", [&](const Value& fold) { folds.push(fold); });
    Summary summary{"Cross-validation", Value::table({{"folds", folds}})};
    std::string finding = fmt::format("{} of {} folds are trained; each has its model and report in its own folder.",
                                      folds.size(), *options.folds);
    if (folds.size() > 0) {
        const std::string key = folds.at(0)["intervals"].keys().at(0);
        const std::string figure = key == "auc" ? "AUC" : key;
        summary.table.columns = {{"fold", "integer"}, {"test images", "integer"}, {figure, "number"}};
        double mean = 0;
        for (const Value& fold : folds.items()) {
            const auto interval = fold["intervals"][key].as<Range>();
            summary.table.rows.push_back(
                {fold["fold"], fold["images"], blocks::Estimate{fold[key].number(), interval.low, interval.high}});
            mean += fold[key].number() / folds.size();
        }
        summary.figures.set(key, mean);
        if (!std::isnan(mean)) finding += fmt::format(" The mean {} on their test parts is {:.2f}.", figure, mean);
    }
    summary.blocks = {blocks::Text{finding, "finding"}, summary.table};
    summary.table.caption = finding;
    return summary;
}

} // namespace fovea::train
