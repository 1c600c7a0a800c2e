#include "baseline.hpp"
#include "clinic_report.hpp"
#include "mistakes.hpp"
#include "rejected.hpp"
#include "report.hpp"
#include "tasks/decision/class_order.hpp"
#include "tasks/expectation/expectation.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/records/figure_keys.hpp"
#include "tasks/pipeline/records/predict_images.hpp"
#include "tasks/pipeline/records/quality_report.hpp"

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
        params.about("Accuracy, F1, MCC, AUC and more against the labels, with intervals");
        params.shardable();
        params.figures(pipeline::with_recorded_figures({"accuracy",
                                                        "f1_weighted",
                                                        "f1_macro",
                                                        "mcc",
                                                        "kappa_quadratic",
                                                        "auc",
                                                        "average_precision",
                                                        "ece",
                                                        "sensitivity",
                                                        "specificity",
                                                        "disease_auc",
                                                        "disease_average_precision",
                                                        "intervals",
                                                        "classes",
                                                        "labels",
                                                        "confusion",
                                                        "sources",
                                                        "expect",
                                                        "threshold",
                                                        "threshold_log_odds",
                                                        "prevalence",
                                                        "ppv",
                                                        "npv",
                                                        "referrals_per_1000",
                                                        "patients",
                                                        "strata",
                                                        "worst_strata",
                                                        "colour_baseline",
                                                        "quality"}));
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
        const pipeline::Setup& setup = setup_.emplace(host_, options_, pipeline::Labels::required, options_);
        if (setup.decision.answers().empty())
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
        pipeline::predict_images(host_, run, *setup_, options_.batch_size, record_baseline_);
        expectation_.compare(host_, run, *setup_);
        pipeline::save_rejected(run, *setup_);
        const pipeline::Predictions predictions(run, options_.decision);
        const Evaluation question = question_of(predictions);
        if (question.decides) save_mistakes(run, *setup_, predictions, cases_of(predictions, question));
    }

    Summary summarise(Run run) const {
        const pipeline::Predictions predictions(run, options_.decision);
        std::optional<pipeline::Predictions> with_rejected;
        if (!predictions.recorded().left_out().empty())
            with_rejected.emplace(run, options_.decision, pipeline::Rejected::included);
        const pipeline::Predictions& all = with_rejected ? *with_rejected : predictions;
        all.write_images_csv(baseline_column(all));
        const Evaluation question = question_of(predictions);
        const LabelledAnswers cases = cases_of(predictions, question);
        const Figures figures(cases, question, options_.seed);

        Value by_source;
        std::vector<Estimates> sources;
        for (const auto& [name, images] : predictions.recorded().sources()) {
            const LabelledAnswers own = subset(cases, images);
            const Figures of_source = own.size() == cases.size() ? figures : Figures(own, question, options_.seed);
            by_source.append(name, of_source);
            sources.emplace_back(of_source.overall).name = name;
        }

        Summary summary = report(cases, question, figures, sources);
        summary.figures = figures.to_value().update(Value::table({{"sources", by_source}}));
        add_operating_point(summary, question, figures);
        // As it was typed, and not back from its log odds.
        if (options_.decision.threshold) summary.figures.set("threshold", options_.decision.threshold);
        add_baseline(summary, predictions, cases, options_.seed);
        add_rejected(summary, run, all, question, options_.seed);
        add_strata(summary, predictions.recorded(), cases, question, options_.seed);
        if (const std::vector<Value> cards = show_mistakes(run, predictions, cases); !cards.empty()) {
            summary.blocks.emplace_back(blocks::Heading{"The most confident mistakes"});
            summary.blocks.emplace_back(blocks::Text{
                "As the model saw them. Check the labels too: a confident mistake may be the label's.", "note"});
            summary.blocks.insert(summary.blocks.end(), cards.begin(), cards.end());
        }
        summary.blocks.emplace_back(blocks::Heading{"Each photograph"});
        summary.blocks.emplace_back(each_image(predictions, cases, question));
        expectation::add_outcome(run, summary);
        predictions.recorded().complete(summary, predictions.decision());
        return summary;
    }

private:
    Evaluation question_of(const pipeline::Predictions& predictions) const {
        const bool decides = !predictions.decision().answers().empty();
        const pipeline::ImageRecords& recorded = predictions.recorded();
        return {decides,
                decides ? predictions.decision() : pipeline::healthy_or_not(options_.decision, recorded.model()),
                !recorded.groups().empty(),
                options_.prevalence || !recorded.calibrator() ? options_.prevalence : recorded.calibrator()->prevalence,
                pipeline::grades_of(predictions.decision(), options_.grades)};
    }

    Options options_;
    Host host_;
    std::optional<pipeline::Setup> setup_;
    expectation::Expectation expectation_;
    pipeline::Annotate record_baseline_;
};

} // namespace
} // namespace fovea::evaluate

FOVEA_TASK(fovea::evaluate::Evaluate, "evaluate")
