#include "mistakes.hpp"

#include "tasks/images/preview.hpp"

#include <fmt/format.h>

namespace fovea::evaluate {
namespace {

constexpr std::size_t most_shown = 12;

LabelledAnswers surest_mistakes(const LabelledAnswers& cases) {
    LabelledAnswers wrong;
    for (const LabelledAnswer& each : cases)
        if (each.answer != each.truth) wrong.push_back(each);
    std::ranges::stable_sort(wrong, {}, [](const LabelledAnswer& each) {
        return std::isnan(each.score) ? -each.support[each.answer] : each.margin;
    });
    wrong.resize(std::min(wrong.size(), most_shown));
    return wrong;
}

std::string file_of(const pipeline::Predictions& predictions, const LabelledAnswer& mistake) {
    return fmt::format("mistakes/{}.jpg", predictions.index(mistake.image));
}

} // namespace

void save_mistakes(Run run, const pipeline::Setup& setup, const pipeline::Predictions& predictions,
                   const LabelledAnswers& cases) {
    for (const LabelledAnswer& mistake : surest_mistakes(cases)) {
        const pipeline::Loaded image = setup.data.load(predictions.index(mistake.image), setup.predictor.fit());
        if (image.skipped.empty()) run.write(file_of(predictions, mistake), pipeline::preview(image.picture.view()));
    }
}

std::vector<Value> show_mistakes(Run run, const pipeline::Predictions& predictions, const LabelledAnswers& cases) {
    std::vector<Value> cards;
    for (const LabelledAnswer& mistake : surest_mistakes(cases)) {
        const std::string file = file_of(predictions, mistake);
        if (!std::filesystem::exists(run.directory() / file)) continue;
        const std::string strength =
            std::isnan(mistake.score)
                ? fmt::format("{:.1f}%", std::floor(1000 * mistake.probabilities[mistake.answer]) / 10)
                : fmt::format("score {:.4g}", mistake.score);
        const std::string caption =
            fmt::format("Label: {}\nAnswer: {} ({})", mistake.label, predictions.predicted(mistake.image), strength);
        cards.emplace_back(blocks::Pictures{predictions.items()[mistake.image].name, {{file, caption}}});
    }
    return cards;
}

} // namespace fovea::evaluate
