#include "tasks/results/one_answer.hpp"

namespace fovea::results {
namespace {

template <class Read> bool varies(const Rows& rows, const Read& read) {
    return std::ranges::adjacent_find(rows, std::not_equal_to(), read) != rows.end();
}

std::string answer_of(const Question& question, const Row& row) {
    return question.decides ? question.answers.at(row.predicted) : fmt::to_string(row.of->score);
}

} // namespace

bool gives_one_answer(const Rows& answered) {
    return !varies(answered, [&](const Row& row) { return answer_of(answered.question, row); });
}

bool labels_differ(const Rows& answered) {
    // A label that the model knows counts as its answer, so that the labels of one group are alike.
    return varies(answered, [](const Row& row) {
        const std::string& label = row.item().label;
        return label.empty() || row.truth == Answer::unknown ? label : '\n' + std::to_string(row.truth);
    });
}

void warn_of_one_answer(Summary& summary, const Rows& answered) {
    // A few photographs may well get the same answer.
    constexpr std::size_t many = 10;
    if (answered.empty()) return;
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
