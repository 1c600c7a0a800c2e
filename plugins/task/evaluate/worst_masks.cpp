#include "worst_masks.hpp"

#include "tasks/images/preview.hpp"
#include "tasks/pipeline/batch_runner.hpp"
#include "tasks/pipeline/true_masks.hpp"
#include "tasks/results/tables.hpp"

namespace fovea::evaluate {
namespace {

results::Rows least_dice(const results::RecordedAnswers& answers) {
    constexpr std::size_t most_shown = 6;
    results::Rows rows = answers.answered().where([](const results::Row& row) { return row.dice < 1; });
    std::ranges::stable_sort(rows.all, {}, &results::Row::dice);
    rows.all.resize(std::min(rows.size(), most_shown));
    return rows;
}

std::string picture_of(const results::Row& row, const char* kind) {
    return fmt::format("mistakes/{}-{}.jpg", row.of->index, kind);
}

} // namespace

void save_worst_masks(pipeline::Setup& setup, const results::RecordedAnswers& answers) {
    pipeline::BatchRunner runner(setup, false);
    for (const results::Row& row : least_dice(answers)) {
        const pipeline::Loaded image = pipeline::load(setup.data, row.of->index, runner.fits());
        if (!image.skipped.empty()) continue;
        runner.run(std::array{pipeline::BatchRunner::Query{&image}});
        const imaging::Mask truth = pipeline::fitted_true_mask(setup.data, *setup.mask_coding, image);
        answers.run().write(picture_of(row, "photograph"), pipeline::preview(image.picture));
        answers.run().write(
            picture_of(row, "masks"),
            pipeline::preview(imaging::overlay(image.picture, truth, setup.decision.mask(runner.outputs(0)))));
    }
}

void add_worst_masks(Summary& summary, const results::RecordedAnswers& answers) {
    std::vector<Value> cards;
    for (const results::Row& row : least_dice(answers))
        if (std::filesystem::exists(answers.run().directory() / picture_of(row, "masks")))
            cards.emplace_back(blocks::Pictures{row.item().name,
                                                {{picture_of(row, "photograph"), "As the model saw it"},
                                                 {picture_of(row, "masks"), fmt::format("Dice {:.3f}", row.dice)}}});
    if (cards.empty()) return;
    results::add(summary, {blocks::Heading{"The worst masks"},
                           blocks::Text{"White is marked in both masks, blue in the true one alone, and orange in the "
                                        "model's alone.",
                                        "note"}});
    results::add(summary, cards);
}

} // namespace fovea::evaluate
