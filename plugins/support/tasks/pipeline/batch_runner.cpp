#include "tasks/pipeline/batch_runner.hpp"

#include "imaging/segmentation/origins.hpp"
#include "tasks/pipeline/records/image_record.hpp"
#include "tasks/pipeline/stopwatch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::pipeline {
namespace {

/// Rounding may tip a few values over a step of 8 bits, or over a threshold.
void require_same_picture(ConstImage first, ConstImage second, const Perturbation& perturbation,
                          const Predictor& predictor) {
    constexpr float pixel_rounding = 1e-3F;
    std::size_t changed = 0;
    for (std::size_t i = 0; i < first.size(); ++i)
        changed += std::abs(first.data[i] - second.data[i]) > pixel_rounding ? 1 : 0;
    if (changed <= first.size() / 10'000) return;
    throw InputError(fmt::format("{}{} gives another image each time, so no case could be reproduced\n"
                                 "let it draw its random numbers from its seed alone",
                                 perturbation.title(),
                                 predictor.info().filter.empty() ? "" : ", or a filter after it,"));
}

} // namespace

BatchRunner::BatchRunner(Setup& setup, bool at_camera)
    : setup_(&setup),
      fits_{.model = setup.predictor.fit(), .working_copy = at_camera, .traced = setup.decision.segments()},
      predictors_{&setup.predictor} {
    if (setup.quality) fits_.check = predictors_.emplace_back(&setup.quality->predictor())->fit();
}

void BatchRunner::run(std::span<const Query> batch, const std::string& arithmetic) {
    names_.clear();
    perturbations_.clear();
    for (const Query& query : batch) {
        names_.push_back(&setup_->data.items()[query.image->index].name);
        perturbations_.push_back(query.perturbation);
    }
    while (fits_.check && for_check_.size() < batch.size()) for_check_.emplace_back(fits_.check->size);
    origins_.assign(batch.size(), {});

    const auto fill = [&](std::size_t i, Image out) {
        const auto& [image, perturbation, theta, seed] = batch[i];
        if (perturbation == nullptr) std::ranges::copy(image->picture.view().values(), out.data);
        else
            render(*image, fits_, *perturbation, theta, seed, out,
                   fits_.check ? std::optional(for_check_[i].view()) : std::nullopt, &origins_[i]);
    };
    if (arithmetic == float32) setup_->predictor.forward(batch.size(), fill);
    else setup_->predictor.estimate(arithmetic, batch.size(), fill);
    if (!setup_->quality) return;
    setup_->quality->predictor().forward(batch.size(), [&](std::size_t i, Image out) {
        const Picture& picture = batch[i].perturbation == nullptr ? batch[i].image->for_check : for_check_[i];
        std::ranges::copy(picture.view().values(), out.data);
    });
}

std::span<const float> BatchRunner::outputs(std::size_t place) const {
    return setup_->predictor.outputs(place, *names_[place]);
}

imaging::Mask BatchRunner::moved(std::size_t place, const imaging::Mask& mask) const {
    return origins_[place].extent().area() == 0 ? mask : imaging::moved(mask, origins_[place]);
}

Outcome BatchRunner::judge(std::size_t place, const Reference& reference) const {
    const Judgement judgement =
        origins_[place].extent().area() == 0
            ? setup_->decision.judge(outputs(place), reference)
            : setup_->decision.judge(outputs(place), Reference{.mask = moved(place, reference.mask)});
    if (!setup_->quality) return {judgement.margin, judgement.answer, false, judgement.value};
    const double rejection = setup_->quality->margin(place, *names_[place]);
    return {std::max(judgement.margin, rejection), rejection > 0 ? reference.answer : judgement.answer, rejection > 0,
            judgement.value};
}

Value BatchRunner::grading(std::size_t place) const {
    if (!setup_->quality) return {};
    const double margin = setup_->quality->margin(place, *names_[place]);
    const Predictor& check = setup_->quality->predictor();
    Grading grading{margin <= 0, margin};
    if (margin > 0 && check.model().has_reason()) grading.reason = check.reason(place);
    return grading;
}

BatchRunner::Observation BatchRunner::observation(std::size_t place) const {
    Observation seen{.alone = names_.size() == 1};
    for (const Predictor* predictor : predictors_) {
        const std::span<const float> row = predictor->outputs(place, *names_[place]);
        seen.pictures.emplace_back(predictor->image(place));
        seen.outputs.emplace_back(row.begin(), row.end());
    }
    return seen;
}

void BatchRunner::require_same(std::size_t place, const Observation& before) const {
    for (std::size_t i = 0; i < predictors_.size(); ++i) {
        const Predictor& predictor = *predictors_[i];
        require_same_picture(before.pictures[i], predictor.image(place), *perturbations_[place], predictor);
        const std::span<const float> row = predictor.outputs(place, *names_[place]);
        if (before.alone && names_.size() == 1) {
            if (!predictor.repeatability().same_call_agrees(before.outputs[i], row)) refuse_random(predictor.model());
        } else if (!predictor.repeatability().other_batch_agrees(before.outputs[i], row)) {
            throw InputError(fmt::format("{} gives other outputs when it is given the same image of {} in another "
                                         "batch\nswitch off what is random in it; if nothing is, start again with "
                                         "task.batch_size = 1 and --fresh",
                                         predictor.model().title(), *names_[place]));
        }
    }
}

void BatchRunner::repeat(const Query& query, double seconds) {
    const Stopwatch stopwatch;
    run({&query, 1});
    const Observation first = observation(0);
    // With a fixed graph only the picture is in doubt, and that is made many times as quickly.
    const Predictor& predictor = setup_->predictor;
    const bool fixed = !setup_->quality && predictor.repeatability().fixed_graph();
    Picture again(first.pictures.front().extent());
    for (int repeats = 0; repeats < enough_repeats && stopwatch.seconds() < (fixed ? seconds / 4 : seconds);
         ++repeats) {
        if (fixed) {
            render(*query.image, fits_, *query.perturbation, query.theta, query.seed, again);
            predictor.filter(again);
            require_same_picture(first.pictures.front(), again, *query.perturbation, predictor);
        } else {
            run({&query, 1});
            require_same(0, first);
        }
    }
}

} // namespace fovea::pipeline
