#include "tasks/results/one_answer.hpp"

namespace fovea::results {
namespace {

template <class Read> bool varies(const Rows& rows, const Read& read) {
    return std::ranges::adjacent_find(rows, std::not_equal_to(), read) != rows.end();
}

std::string answer_of(const Question& question, const Row& row) {
    return question.decides && !question.quantity ? question.answers.at(row.predicted)
                                                  : fmt::to_string(row.of->value());
}

void warn_of_one_mask(Summary& summary, const Rows& answered) {
    const auto all = [&](bool (*holds)(double area)) {
        return std::ranges::all_of(answered, [&](const Row& row) {
            return !row.of->segmentation.areas.empty() && std::ranges::all_of(row.of->segmentation.areas, holds);
        });
    };
    if (all([](double area) { return area == 0; }))
        summary.blocks.emplace_back(blocks::Text{"the model marks nothing in any photograph\ncheck that model.mean, "
                                                 "model.std and model.fit are those of its training",
                                                 "warning"});
    if (all([](double area) { return area > 0.85; }))
        summary.blocks.emplace_back(blocks::Text{"the model marks nearly all of every photograph\ncheck that it gives "
                                                 "logits, which are above 0 within the structure alone",
                                                 "warning"});
}

} // namespace

bool gives_one_answer(const Rows& answered) {
    return !varies(answered, [&](const Row& row) { return answer_of(answered.question, row); });
}

bool labels_differ(const Rows& answered) {
    // A label that the model knows counts as its answer, so that the labels of one group are alike.
    return varies(answered, [](const Row& row) {
        if (!std::isnan(row.of->true_score)) return fmt::to_string(row.of->true_score);
        const std::string& label = row.item().label;
        return label.empty() || row.truth == Answer::unknown ? label : '\n' + std::to_string(row.truth);
    });
}

void warn_of_one_answer(Summary& summary, const Rows& answered) {
    // A few photographs may well get the same answer.
    constexpr std::size_t many = 10;
    if (answered.empty()) return;
    if (answered.question.measures("dice")) {
        warn_of_one_mask(summary, answered);
        return;
    }
    if (!gives_one_answer(answered)) {
        if (!answered.question.refers()) return;
        const Rows patients =
            answered.where([](const Row& row) { return row.truth != Answer::unknown && !row.item().label.empty(); })
                .by_patient();
        const std::size_t healthy = patients.size() - patients.count(&Row::diseased);
        if (healthy >= many && patients.count(&Row::referred) == patients.size())
            summary.blocks.emplace_back(blocks::Text{
                fmt::format("the model refers every patient, the {} healthy ones too, so its sensitivity shows "
                            "no skill\nit needs a higher threshold, or to tell the two apart better",
                            healthy),
                "warning"});
        return;
    }
    const Row& any = answered.all.front();
    const bool should_differ = labels_differ(answered);
    if (!should_differ && (!any.item().label.empty() || answered.size() < many)) return;
    summary.blocks.emplace_back(blocks::Text{
        fmt::format("the model gives the same answer, \"{}\", to all {} photographs{}\ncheck its threshold, and that "
                    "model.mean, model.std and model.fit are those of its training",
                    answer_of(answered.question, any), answered.size(),
                    should_differ ? " whatever their label, so its figures show no skill" : ""),
        "warning"});
}

} // namespace fovea::results
