#include "inputs.hpp"
#include "io/json.hpp"
#include "report.hpp"
#include "tasks/identity/behaviour.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/figure_keys.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/pipeline/records/predict_images.hpp"
#include "tasks/stored/calibrator.hpp"
#include "tasks/stored/records.hpp"

#include <fmt/format.h>

namespace fovea::calibrate {
namespace {

using calibration::Fitted;

void write_probabilities(Host host, Run run, const Fitted& fitted, const std::vector<double>& scores) {
    const std::vector<double> probabilities = calibration::probabilities(host, fitted, scores);
    files::CsvWriter csv({"score", "probability", "outside_support"});
    for (std::size_t i = 0; i < scores.size(); ++i)
        csv.row({scores[i], probabilities[i], fitted.supports(scores[i]) ? 0 : 1});
    run.write("probabilities.csv", csv.text());
}

Summary in_brief(const std::string& text) {
    return {"Calibration", Value::table(), {blocks::Text{text, "finding"}}, {.caption = text}};
}

/// Fits a calibrator to labelled scores, or tests a fitted one on them. Its record "inputs" holds what was read from
/// files, so that the summary needs none of them. "fitted_to" is the calibrator's Provenance, to which a new one adds
/// the recorded photographs.
class Calibrate {
public:
    using Options = calibrate::Options;

    static void declare(Params<Options>& params) {
        params.about("Sets the threshold of a detector or classifier, and makes its probabilities honest");
        params.shardable();
        params.figures(pipeline::with_recorded_figures(
            results::usual_keys({"threshold", "threshold_log_odds", "assured_sensitivity", "prevalence", "diseased",
                                 "monotone", "in_sample", "mce", "ece_by_chance", "intervals"})));
        Options::declare(params);
    }

    Calibrate(Options options, Host host) : options_(std::move(options)), host_(host) { options_.check(); }

    std::vector<std::string> prepare() {
        if (!options_.from_images() && (!options_.decision.groups.empty() || !options_.decision.select.empty()))
            host_.warn("decision.groups and decision.select are not used without a [model]\nleave them out");
        std::vector<std::string> plan;
        if (options_.already_fitted())
            inputs_.set("fitted", given_.emplace(calibration::read_fitted(host_, options_.method)));
        if (options_.from_images()) {
            pipeline::Setup& setup = setup_.emplace(host_, options_, pipeline::Labels::required);
            const pipeline::Decision sides = sides_of(setup.predictor.info(), options_, inputs_["fitted"]);
            if (given_) setup.admit(*given_, sides, options_.method["fitted"].text());
            check_images(setup.data, sides, options_);
            plan = {"data: " + setup.data.description(), "model: " + setup.predictor.description()};
        } else if (!options_.scores.empty()) {
            const Sample sample = read_sample(options_.scores);
            refuse_unfit(sample, options_.scores.string());
            refuse_unreachable(sample, target(), options_.scores.string());
            inputs_.set("sample", sample);
            plan.push_back(fmt::format("scores: {} healthy, {} diseased", sample.of_class(false).size(),
                                       sample.of_class(true).size()));
        }
        if (!options_.apply.empty()) inputs_.set("apply", read_scores(options_.apply));
        plan.push_back("calibrator: " + inputs_["fitted"]["type"].value_or(Calibrator(host_, options_.method).type()));
        return plan;
    }

    std::vector<std::string> inspect() {
        return setup_ ? pipeline::inspect(host_, *setup_, options_.batch_size) : std::vector<std::string>();
    }

    void run(Run run) {
        pipeline::record_once(run, "inputs", stored::calibrate_inputs(inputs_, run.find("inputs")),
                              "a file of scores or the calibrator");
        if (setup_) pipeline::predict_images(host_, run, *setup_, options_.batch_size);
        // One shard writes it, since another machine would round the trial otherwise.
        if (run.owns(0) && run.find("fitted_to").is_null()) run.append("fitted_to", provenance());
    }

    Summary summarise(Run run) const {
        const Value inputs = run.find("inputs");
        if (!options_.from_images()) return conclude(run, inputs, inputs["sample"].as<Sample>(), {.output = "score"});
        const results::RecordedAnswers answers(run, options_.decision, pipeline::Labels::any);
        const ModelInfo model = answers.recorded.model();
        answers.write_images_csv();
        Summary summary = in_brief("Nothing is fitted until every image has its score.");
        if (answers.recorded.finished()) {
            const Sample sample = sample_of(answers, sides_of(model, options_, inputs["fitted"]));
            refuse_unfit(sample, "the data");
            refuse_unreachable(sample, target(), "the data");
            summary = conclude(run, inputs, sample, model);
        }
        answers.write_answers_csv();
        answers.recorded.complete(summary);
        return summary;
    }

private:
    Target target() const { return {options_.sensitivity, options_.confidence}; }

    pipeline::Provenance provenance() {
        if (given_ || !setup_) return given_ ? given_->fitted_to : pipeline::Provenance();
        const ModelInfo& model = setup_->predictor.info();
        pipeline::Provenance own{.system = pipeline::system_of(model, setup_->decision.selected()),
                                 .trial = pipeline::trial_outputs(setup_->predictor)};
        for (const Item& item : setup_->data.items())
            if (item.skipped.empty()) own.add_patient(setup_->data.dataset(), item);
        return own;
    }

    Summary conclude(Run run, const Value& inputs, const Sample& sample, const ModelInfo& model) const {
        Fitted fitted = inputs.has("fitted") ? inputs["fitted"].as<Fitted>() : fit_anew(sample, model);
        // Shards that were stored without the record leave a calibrator that knows only its weights.
        fitted.fitted_to = run.find("fitted_to").value_or(stored::calibrator_provenance(fitted));
        if (!inputs.has("fitted"))
            run.each(pipeline::image_prefix, [&](const Value& record) {
                if (!record.has("skipped")) fitted.fitted_to.photographs.insert(record["hash"].text());
            });
        run.write("calibrator.json", files::write_json(fitted.to_file(), 2) + '\n');
        if (inputs.has("apply")) write_probabilities(host_, run, fitted, inputs["apply"].as<std::vector<double>>());
        if (sample.size() == 0)
            return in_brief(
                fmt::format("probabilities.csv answers {}.", pipeline::counted(inputs["apply"].size(), "score")));

        std::vector<std::string> warnings;
        std::optional<HeldOut> held;
        try {
            held = inputs.has("fitted") ? apply(host_, fitted, sample)
                                        : out_of_fold(host_, {host_, options_.method}, sample, target(), options_.seed);
        } catch (const InputError&) {
            warnings.emplace_back("there are too few patients or distinct scores to test the fit out of fold");
        }
        return report(host_, fitted, sample, held, warnings, options_.confidence.value_or(0.95), options_.seed);
    }

    Fitted fit_anew(const Sample& sample, const ModelInfo& model) const {
        Fitted fitted = fit({host_, options_.method}, sample, target());
        fitted.prevalence = read_shared<CalibratorOptions>(options_.method).prevalence;
        fitted.weights = model.hash;
        fitted.healthy = options_.decision.healthy;
        fitted.of_classifier = model.output != "score";
        fitted.groups = options_.decision.groups;
        fitted.select = options_.decision.select;
        return fitted;
    }

    Options options_;
    Host host_;
    Value inputs_ = Value::table();
    std::optional<Fitted> given_;
    std::optional<pipeline::Setup> setup_;
};

} // namespace
} // namespace fovea::calibrate

FOVEA_TASK(fovea::calibrate::Calibrate, "calibrate")
