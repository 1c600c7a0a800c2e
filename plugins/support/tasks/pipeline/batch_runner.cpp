#include "tasks/pipeline/batch_runner.hpp"

#include "tasks/pipeline/records/image_record.hpp"

#include <algorithm>

namespace fovea::pipeline {

BatchRunner::BatchRunner(Setup& setup, bool at_camera)
    : setup_(&setup), fits_{.model = setup.predictor.fit(), .working_copy = at_camera} {
    if (setup.quality) fits_.check = setup.quality->predictor().fit();
}

void BatchRunner::run(std::span<const Query> batch) {
    names_.clear();
    for (const Query& query : batch) names_.push_back(&setup_->data.items()[query.image->index].name);
    while (fits_.check && for_check_.size() < batch.size()) for_check_.emplace_back(fits_.check->size);

    setup_->predictor.forward(batch.size(), [&](std::size_t i, Image out) {
        const auto& [image, perturbation, theta, seed] = batch[i];
        if (perturbation == nullptr) std::ranges::copy(image->picture.view().values(), out.data);
        else
            render(*image, fits_, *perturbation, theta, seed, out,
                   fits_.check ? std::optional(for_check_[i].view()) : std::nullopt);
    });
    if (!setup_->quality) return;
    setup_->quality->predictor().forward(batch.size(), [&](std::size_t i, Image out) {
        const Picture& picture = batch[i].perturbation == nullptr ? batch[i].image->for_check : for_check_[i];
        std::ranges::copy(picture.view().values(), out.data);
    });
}

std::span<const float> BatchRunner::outputs(std::size_t place) const {
    return setup_->predictor.outputs(place, *names_[place]);
}

Outcome BatchRunner::judge(std::size_t place, int truth) const {
    const Judgement judgement = setup_->decision.judge(outputs(place), truth);
    if (!setup_->quality) return {judgement.margin, judgement.answer};
    const double rejection = setup_->quality->margin(place, *names_[place]);
    return {std::max(judgement.margin, rejection), rejection > 0 ? truth : judgement.answer, rejection > 0};
}

Value BatchRunner::grading(std::size_t place) const {
    if (!setup_->quality) return {};
    const double margin = setup_->quality->margin(place, *names_[place]);
    const Predictor& check = setup_->quality->predictor();
    Grading grading{margin <= 0, margin};
    if (margin > 0 && check.model().has_reason()) grading.reason = check.reason(place);
    return grading;
}

} // namespace fovea::pipeline
