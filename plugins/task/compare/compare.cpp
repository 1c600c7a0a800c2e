#include "grid/plan.hpp"
#include "grid/report.hpp"
#include "grid/results.hpp"
#include "runs/changes.hpp"
#include "runs/gathering.hpp"
#include "runs/release.hpp"
#include "runs/sections.hpp"
#include "variants/report.hpp"
#include "variants/training.hpp"

namespace fovea::compare {
namespace {

void check_mode(const Options& options) {
    if (options.of_runs()) {
        if (options.folds || !options.variant.empty() || !options.data.is_null() || !options.model.is_null())
            throw InputError("finished runs bring their own data and models\n"
                             "leave out task.folds, [[variant]], [data] and [model]; or the runs");
        if (options.decision.says_more_than_healthy())
            throw InputError("finished runs keep their own decisions, so only `healthy` is read from [decision]\n"
                             "put the rest in the runs' configs, and run them again");
        if (options.tolerance && !options.has_baselines())
            throw InputError(
                "task.tolerance needs a baseline to hold the others against\nname the released model, as in "
                "task.baseline = \"v1\"");
        return;
    }
    if (options.tolerance)
        throw InputError("task.tolerance gates finished runs, not variants\nevaluate the two models, and list those "
                         "runs in task.runs");
    if (options.variant.size() < 2)
        throw InputError("there is nothing to compare\nlist finished runs, as in task.runs = [\"runs/*\"], or give "
                         "task.folds and at least two [[variant]] tables");
    if (!options.folds) throw InputError("variants are compared over folds\nsay how many, as in task.folds = 5");
    if (options.fold) throw InputError("variants are compared over all the folds\nleave out task.fold");
    if (options.data.is_null() || options.model.is_null())
        throw InputError("variants need a [data] and a [model] to start from\nwrite them as for the task \"train\"");
}

void warn_of_training_keys(Host host, const Options& options) {
    for (const Value declared = Options::parameters(); const Value& parameter : declared.items())
        if (const std::string& key = parameter["name"].text();
            !parameter.has("top_level") && options.table[key] != parameter["default"])
            host.warn("task." + key + " is not used, because finished runs are not trained again\nleave it out");
}

/// grid/ runs any config that has a [grid]; variants/ trains a grid of recipes by folds, and tests them in pairs; runs/
/// sets finished runs side by side.
class Compare {
public:
    using Options = compare::Options;

    static void declare(Params<Options>& params) {
        params.about("Tests whether models differ: finished runs image by image, or recipes over the same folds");
        params.shardable();
        params.figures(results::usual_keys(results::Keys{"images",
                                                         "folds",
                                                         "clean_accuracy",
                                                         "attacked_accuracy",
                                                         "verified_accuracy",
                                                         "clean_type_ii_error",
                                                         "type_ii_error",
                                                         "type_i_error",
                                                         "diseased_turned_healthy",
                                                         "worst_dice",
                                                         "worst_change",
                                                         "largest_fall",
                                                         "largest_rise",
                                                         "loss",
                                                         "intervals",
                                                         "standard_deviations",
                                                         "patients",
                                                         "strata",
                                                         "no_worse",
                                                         "better",
                                                         "tolerance",
                                                         "non_inferiority",
                                                         "regressions",
                                                         "fixes",
                                                         "tests",
                                                         "auc_tests",
                                                         "differences",
                                                         "trained_on"}));
        params.add("runs", &Options::runs, "The folders of finished runs; * and ? match any name");
        params.add("run", &Options::run, "More runs, or names for some of them").top_level();
        params.add("variant", &Options::variant, "A `name`, and the keys of the config that it changes")
            .top_level()
            .sweep(any_key);
        params
            .add(grid_section, &Options::grid,
                 "In a config of any task: dotted keys, each with a list of values. Every combination is a run")
            .top_level()
            .sweep(any_key);
        params.add("baseline", &Options::baseline,
                   "Test the others against this variant, group or model alone, not every pair");
        params
            .add("tolerance", &Options::tolerance,
                 "Sets the release gate: the loss of sensitivity or specificity that it allows, such as 0.02")
            .range(1e-4, 0.5);
        params.add(paths_from_key, &Options::paths_from, "The folder from which a variant's relative paths start");
        recipe::Options::declare(params, true);
    }

    Compare(Options options, Host host)
        : options_(std::move(options)), host_(host), grid_(options_.grid.as<std::vector<Combination>>()) {
        if (!grid_.empty()) return;
        check_mode(options_);
        if (!options_.of_runs()) variants_ = read_variants(options_);
    }

    std::vector<std::string> prepare() {
        if (!grid_.empty()) return with_count(plan_of(host_, grid_), "runs", grid_.size());
        if (!options_.of_runs()) return prepare_variants(host_, options_, variants_);
        warn_of_training_keys(host_, options_);
        gathered_ = gather(host_, options_);
        if (options_.tolerance) check_gateable(gathered_.entries);
        const Comparison comparison(gathered_.entries, options_.baseline);
        for (const std::string& note : gathered_.notes) host_.warn(note);
        for (const std::string& note : comparison.notes()) host_.warn(note);
        return gathered_.plan();
    }

    std::vector<std::string> inspect() const {
        return grid_.empty() ? std::vector<std::string>() : plan_of(host_, grid_, Look::inspect);
    }

    void run(Run run) {
        if (!grid_.empty()) {
            run_grid(host_, run, grid_);
            return;
        }
        if (!options_.of_runs()) {
            train_variants(host_, run, options_, variants_);
            return;
        }
        gathered_.record(run);
        if (options_.has_baselines()) save_changed_pictures(host_, run, {gathered_.entries, options_.baseline});
    }

    Summary summarise(Run run) const {
        if (!grid_.empty()) return report_grid(run, grid_);
        return options_.of_runs() ? report_runs(run, options_) : report_variants(run, options_, variants_);
    }

private:
    Options options_;
    Host host_;
    std::vector<Combination> grid_;
    std::vector<Variant> variants_;
    Gathered gathered_;
};

} // namespace
} // namespace fovea::compare

FOVEA_TASK(fovea::compare::Compare, "compare")
