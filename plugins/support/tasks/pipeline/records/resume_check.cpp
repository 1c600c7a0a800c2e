#include "tasks/pipeline/records/resume_check.hpp"

#include "tasks/identity/behaviour.hpp"
#include "tasks/pipeline/batch_runner.hpp"
#include "tasks/pipeline/records/image_record.hpp"
#include "tasks/pipeline/reference.hpp"

namespace fovea::pipeline {
namespace {

/// A margin rounds as the outputs do. That of probabilities is taken back to their scale, since near 0 and 1 their last
/// digit moves it a long way.
bool same_margin(double then, double now, const ModelInfo& model, std::span<const float> outputs) {
    const auto beside_outputs = [&](double margin) {
        std::vector<float> all(outputs.begin(), outputs.end());
        all.push_back(static_cast<float>(model.output == "probabilities" ? calibration::logistic(margin) : margin));
        return all;
    };
    return same_outputs(beside_outputs(then), beside_outputs(now), least_scale_of(model));
}

/// A score is its own reference, so its margin alone would not notice another model.
bool same_search_start(const Value& stored, const BatchRunner& runner, Reference reference, const ModelInfo& model,
                       std::span<const float> outputs) {
    reference.answer = stored["truth"].as<int>();
    const Outcome now = runner.judge(0, reference);
    return same_margin(stored["margin"].number(), now.margin, model, outputs) &&
           (std::isnan(now.value) || same_margin(stored["value"].number(), now.value, model, outputs));
}

} // namespace

std::optional<std::string> changed_answer(Setup& setup, const std::vector<Value>& records) {
    const ModelInfo& model = setup.predictor.info();
    float scale = least_scale_of(model);
    for (const Value& record : records)
        for (const float output : record.as<Prediction>().outputs) scale = std::max(scale, std::abs(output));

    BatchRunner runner(setup, false);
    for (const Value& stored : records) {
        const auto record = stored.as<ImageRecord>();
        const bool has_outputs = !record.prediction.outputs.empty();
        if (!has_outputs && !(stored.has("truth") && stored.has("margin"))) continue;
        const Loaded image = load(setup.data, record.index, runner.fits());
        if (!image.skipped.empty()) return record.item.name;
        runner.run(std::array{BatchRunner::Query{&image}});
        const std::vector<float> outputs = setup.decision.kept(runner.outputs(0));
        if (has_outputs
                ? !same_outputs(record.prediction.outputs, outputs, scale)
                : !same_search_start(stored, runner, reference_of(setup, image, runner.outputs(0), Truth::known), model,
                                     outputs))
            return record.item.name;
        if (!setup.quality || !stored.has("quality_margin")) continue;
        const Predictor& check = setup.quality->predictor();
        if (!same_margin(record.grading.quality_margin, setup.quality->margin(0, record.item.name), check.info(),
                         check.outputs(0, record.item.name)))
            return record.item.name;
    }
    return std::nullopt;
}

} // namespace fovea::pipeline
