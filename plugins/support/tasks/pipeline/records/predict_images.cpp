#include "tasks/pipeline/records/predict_images.hpp"

#include "tasks/images/image_loader.hpp"
#include "tasks/pipeline/batch_runner.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

namespace fovea::pipeline {

Annotate prediction_recorder(Host host, const Setup& setup, Annotate further) {
    return [host, &setup, further = std::move(further)](const Loaded& image, std::size_t place) {
        const Decision& decision = setup.decision;
        const std::span<const float> outputs = setup.predictor.outputs(place, setup.data.items()[image.index].name);
        Prediction prediction{decision.kept(outputs)};
        if (setup.calibrator)
            prediction.probability =
                calibration::probabilities(host, *setup.calibrator, std::vector{decision.disease_score(outputs)})
                    .front();
        Value record = prediction;
        if (setup.predictor.model().has_reason() && !decision.answers().empty()) {
            const bool objects = decision.answer_for(decision.classes().back()) == decision.answer(outputs);
            record.set("reason", objects ? setup.predictor.reason(place) : "");
        }
        return record.update(further ? further(image, place) : Value());
    };
}

void predict_images(Host host, Run run, Setup& setup, std::size_t batch_size, const Annotate& further) {
    const Annotate record = prediction_recorder(host, setup, further);
    BatchRunner runner(setup, false);
    ImageRecorder recorder(host, run, setup);
    ImageLoader loader(host, setup.data, recorder.pending(), runner.fits(), batch_size);
    while (!loader.done()) {
        host.throw_if_cancelled();
        std::vector<Loaded> batch;
        while (!loader.done() && batch.size() < batch_size) {
            Loaded image = loader.next();
            if (image.skipped.empty()) batch.push_back(std::move(image));
            else recorder.skip(image);
        }
        if (batch.empty()) break;
        std::vector<BatchRunner::Query> queries;
        queries.reserve(batch.size());
        for (const Loaded& image : batch) queries.push_back({&image});
        runner.run(queries);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            recorder.finish(
                batch[i],
                record(batch[i], i).update(runner.grading(i)).update(Cost{1, setup.predictor.seconds_per_image()}));
        }
    }
}

} // namespace fovea::pipeline
