#include "folds.hpp"

#include "curves.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fovea::train {

void run_folds(Host host, Run run, const recipe::Options& options) {
    for (int fold = 0; fold < *options.folds; ++fold) {
        if (!run.owns(fold)) continue;
        host.note(fmt::format("fold {} of 0 to {}", fold, *options.folds - 1));
        // A finished fold is resumed too, which checks that its images are still the same.
        const Value summary = run.run_config(fmt::format("fold-{}", fold), options.config_of_fold(fold));
        pipeline::record_once(run, "data", summary["hashes"]["data"], "the data");
        const std::string key = fmt::format("fold/{:03}", fold);
        if (run.find(key).is_null()) run.append(key, Value::table({{"fold", fold}}).update(summary["test"]));
    }
}

Summary report_folds(Run run, const recipe::Options& options) {
    Value folds = Value::list();
    run.each("fold/", [&](const Value& fold) { folds.push(fold); });
    Summary summary{"Cross-validation", Value::table({{"folds", folds}})};
    std::string finding = fmt::format("{} of {} folds are trained; each has its model and report in its own folder.",
                                      folds.size(), *options.folds);
    if (folds.size() > 0) {
        const std::vector<std::string>& keys = folds.at(0)["intervals"].keys();
        summary.table.columns = {{"fold", "integer"}, {"test images", "integer"}};
        for (const Value& fold : folds.items()) summary.table.rows.push_back({fold["fold"], fold["images"]});
        for (const std::string& key : keys) {
            summary.table.columns.push_back({figure_name(key), figure_format(key)});
            double mean = 0;
            for (std::size_t i = 0; i < folds.size(); ++i) {
                const double value = folds.at(i)[key].number();
                const auto interval = folds.at(i)["intervals"][key].as<Range>();
                summary.table.rows[i].emplace_back(blocks::Estimate{value, interval.low, interval.high});
                mean += value / folds.size();
            }
            summary.figures.set(key, mean);
        }
        if (const double mean = summary.figures[keys.front()].number(); !std::isnan(mean))
            finding += fmt::format(" The mean {} on their test parts is {}.", figure_name(keys.front()),
                                   figure_text(keys.front(), mean));
    }
    summary.blocks = {blocks::Text{finding, "finding"}, summary.table};
    summary.table.caption = finding;
    return summary;
}

} // namespace fovea::train
