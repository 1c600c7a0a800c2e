#include "pipeline/predict_images.hpp"

#include "pipeline/examiner.hpp"
#include "pipeline/ledger.hpp"
#include "pipeline/reader.hpp"

namespace fovea::pipeline {

Annotate prediction_recorder(Host host, const Setup& setup, Annotate further) {
    return [host, &setup, further = std::move(further)](const Loaded& image, std::size_t place) {
        const Decision& decision = setup.decision;
        const std::span<const float> outputs = setup.predictor.outputs(place, setup.data.items()[image.index].name);
        if (!decision.scores()) decision.logits(outputs); // refuses them now, not after the last image
        Value record = Value::table({{"outputs", std::vector(outputs.begin(), outputs.end())}});
        if (setup.calibrator)
            record.set("probability",
                       calibration::probabilities(host, *setup.calibrator, std::vector{decision.disease_score(outputs)})
                           .front());
        if (setup.predictor.model().has_reason() && !decision.answers().empty()) {
            const bool objects = decision.answer_for(decision.classes().back()) == decision.answer(outputs);
            record.set("reason", objects ? setup.predictor.reason(place) : "");
        }
        return record.update(further ? further(image, place) : Value());
    };
}

void predict_images(Host host, Run run, Setup& setup, std::size_t batch_size, const Annotate& further) {
    const Annotate record = prediction_recorder(host, setup, further);
    Examiner examiner(setup, false);
    Ledger ledger(host, run, setup);
    Reader reader(host, setup.data, ledger.pending(), examiner.fits(), batch_size);
    while (!reader.done()) {
        host.throw_if_cancelled();
        std::vector<Loaded> batch;
        while (!reader.done() && batch.size() < batch_size) {
            Loaded image = reader.next();
            if (image.skipped.empty()) batch.push_back(std::move(image));
            else ledger.skip(image);
        }
        if (batch.empty()) break;
        std::vector<Examiner::Query> queries;
        queries.reserve(batch.size());
        for (const Loaded& image : batch) queries.push_back({&image});
        examiner.examine(queries);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            setup.predictor.warn_if_stretched(batch[i].original);
            ledger.finish(batch[i], record(batch[i], i)
                                        .update(examiner.grading(i))
                                        .set("forward_passes", 1)
                                        .set("model_seconds", setup.predictor.seconds_per_image()));
        }
    }
}

} // namespace fovea::pipeline
