#include "baseline.hpp"
#include "mistakes.hpp"
#include "report.hpp"
#include "tasks/decision/class_order.hpp"
#include "tasks/expectation/expectation.hpp"
#include "tasks/home/home.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/records/mask_recorder.hpp"
#include "tasks/results/quality_report.hpp"
#include "worst_masks.hpp"

namespace fovea::evaluate {
namespace {

/// Measures a model against labels.
class Evaluate {
public:
    // NOLINTNEXTLINE(misc-multiple-inheritance): each base is a plain set of keys
    struct Options : pipeline::SetupOptions, pipeline::QualityOptions, expectation::ExpectOptions {
        std::optional<double> prevalence;
        std::vector<std::string> grades;
    };

    static void declare(Params<Options>& params) {
        params.about("Accuracy, AUC, Dice, the mean error and more against the labels or masks, with intervals");
        params.shardable();
        params.figures(results::with_common_keys(
            results::usual_keys({"classes", "labels", "confusion", "expect", "threshold", "threshold_log_odds",
                                 "prevalence", "worst_strata", "colour_baseline", "quality"})));
        Options::declare_setup(params);
        Options::declare_quality(params);
        Options::declare_expect(params);
        params
            .add("prevalence", &Options::prevalence,
                 "Share of disease in the clinic; adds ppv, npv and referrals_per_1000")
            .range(1e-9, 1 - 1e-9);
        params.add("grades", &Options::grades, "The answers from the lowest grade up, for the quadratic kappa");
    }

    Evaluate(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        const pipeline::Setup& setup =
            setup_.emplace(host_, options_, pipeline::Labels::required, options_, pipeline::Quantities::judged);
        if (measures(setup.decision, options_.decision, setup.predictor.info(), setup.data.labels()))
            pipeline::refuse_other_than_numbers(setup.data);
        else if (setup.decision.scores() && setup.decision.answers().empty())
            pipeline::refuse_unknown_labels(setup.data,
                                            pipeline::healthy_or_not(options_.decision, setup.predictor.info()));
        if (options_.prevalence && !setup.decision.knows_health())
            throw InputError(
                "task.prevalence needs to know who is referred\nname the healthy classes in decision.healthy, "
                "and give a detector a fitted [calibrator]");
        if (pipeline::grades_of(setup.decision, options_.grades).size() < setup.decision.answers().size())
            pipeline::ask_for_grades(host_, setup.decision);
        expectation_ = {host_, options_, setup};
        record_baseline_ = baseline_recorder(host_, setup);
        return setup.plan();
    }

    std::vector<std::string> inspect() { return pipeline::inspect(host_, *setup_, options_.batch_size); }

    void run(Run run) {
        pipeline::predict_images(host_, run, *setup_, options_.batch_size,
                                 pipeline::mask_recorder(run, *setup_, home::appearance_recorder(record_baseline_)));
        expectation_.compare(host_, run, *setup_);
        results::save_rejected(run, *setup_, options_.decision);
        save_mistakes(*setup_, {run, options_.decision, pipeline::Labels::required});
        save_worst_masks(*setup_, {run, options_.decision, pipeline::Labels::required});
    }

    Summary summarise(Run run) const {
        const results::RecordedAnswers answers(run, options_.decision, pipeline::Labels::required,
                                               {options_.prevalence, options_.grades});
        answers.write_images_csv(baseline_column(answers));

        Summary summary = report(answers, options_.seed);
        // As it was typed, and not back from its log odds.
        if (options_.decision.threshold) summary.figures.set("threshold", options_.decision.threshold);
        add_baseline(summary, answers, options_.seed);
        add_rejected(summary, answers, options_.seed);
        add_strata(summary, answers.answered());
        add_mistakes(summary, answers);
        add_worst_masks(summary, answers);
        add_each_image(summary, answers.answered());
        expectation::add_outcome(run, summary);
        answers.complete(summary);
        return summary;
    }

private:
    Options options_;
    Host host_;
    std::optional<pipeline::Setup> setup_;
    expectation::Expectation expectation_;
    pipeline::Annotate record_baseline_;
};

} // namespace
} // namespace fovea::evaluate

FOVEA_TASK(fovea::evaluate::Evaluate, "evaluate")
