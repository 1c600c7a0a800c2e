#include "mistakes.hpp"

#include "tasks/images/preview.hpp"
#include "tasks/results/tables.hpp"

namespace fovea::evaluate {
namespace {

results::Rows surest_mistakes(const results::RecordedAnswers& answers) {
    constexpr std::size_t most_shown = 12;
    results::Rows wrong =
        answers.answered().where([&](const results::Row& row) { return answers.table.question.decides && !row.right; });
    std::ranges::stable_sort(wrong.all, {}, [](const results::Row& row) {
        return std::isnan(row.of->score) ? -row.of->support[row.predicted] : row.of->margin;
    });
    wrong.all.resize(std::min(wrong.size(), most_shown));
    return wrong;
}

std::string file_of(const results::Answer& mistake) {
    return fmt::format("mistakes/{}.jpg", mistake.index);
}

} // namespace

void save_mistakes(const pipeline::Setup& setup, const results::RecordedAnswers& answers) {
    for (const results::Row& row : surest_mistakes(answers)) {
        const pipeline::Loaded image = setup.data.load(row.of->index, setup.predictor.fit());
        if (image.skipped.empty()) answers.run().write(file_of(*row.of), pipeline::preview(image.picture.view()));
    }
}

void add_mistakes(Summary& summary, const results::RecordedAnswers& answers) {
    std::vector<Value> cards;
    for (const results::Row& row : surest_mistakes(answers)) {
        const results::Answer& mistake = *row.of;
        if (!std::filesystem::exists(answers.run().directory() / file_of(mistake))) continue;
        const std::string strength =
            std::isnan(mistake.score)
                ? fmt::format("{:.1f}%", std::floor(1000 * mistake.probabilities[mistake.predicted]) / 10)
                : fmt::format("score {:.4g}", mistake.score);
        const std::string caption =
            fmt::format("Label: {}\nAnswer: {} ({})", mistake.item.label, answers.predicted(mistake), strength);
        cards.emplace_back(blocks::Pictures{mistake.item.name, {{file_of(mistake), caption}}});
    }
    if (cards.empty()) return;
    results::add(summary, {blocks::Heading{"The most confident mistakes"},
                           blocks::Text{"As the model saw them. Check the labels too: a confident mistake may be the "
                                        "label's.",
                                        "note"}});
    results::add(summary, cards);
}

} // namespace fovea::evaluate
