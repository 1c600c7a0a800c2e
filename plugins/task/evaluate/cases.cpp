#include "cases.hpp"

#include <cmath>

namespace fovea::evaluate {
namespace {

void weigh_disease(LabelledAnswer& each, const pipeline::Decision& decision, std::span<const float> outputs) {
    each.diseased = !decision.healthy(each.truth);
    each.flagged = !decision.healthy(each.answer);
    double probability = 0;
    double nearest = undefined;
    for (int answer = 0; std::cmp_less(answer, each.support.size()); ++answer) {
        if (decision.healthy(answer)) continue;
        const double own = each.probabilities.empty() ? undefined : each.probabilities[answer];
        probability = decision.multi_label() ? std::max(probability, own) : probability + own;
        nearest = std::fmax(nearest, each.support[answer]);
    }
    each.disease_probability = probability;
    // Where the lowest grade is healthy, the score itself ranks; a margin would fall again between two higher grades.
    const double by_score =
        decision.healthy(decision.answer_for(decision.classes().front()).value_or(0)) ? each.score : nearest;
    each.suspicion = decision.scores() ? by_score : decision.disease_score(outputs);
}

} // namespace

LabelledAnswers cases_of(const pipeline::Predictions& predictions, const Evaluation& question) {
    const pipeline::Decision& decision = question.decision;
    const std::vector<int> groups = predictions.recorded().groups();
    LabelledAnswers cases;
    for (std::size_t i = 0; i < predictions.items().size(); ++i) {
        const std::span<const float> outputs = predictions.outputs(i);
        const std::string& label = predictions.items()[i].label;
        LabelledAnswer each{i, label, groups.empty() ? static_cast<int>(i) : groups[i],
                            decision.answer_for(label).value(), decision.answer(outputs)};
        each.margin = decision.judge(outputs, each.truth).margin;
        if (decision.scores()) {
            each.score = decision.score(outputs);
            for (int answer = 0; std::cmp_less(answer, decision.answers().size()); ++answer)
                each.support.push_back(decision.judge(outputs, answer).margin);
        } else {
            each.support = decision.answer_log_odds(outputs);
            each.probabilities = decision.answer_probabilities(outputs);
        }
        if (predictions.recorded().calibrator()) {
            each.probabilities.assign(2, predictions.probability(i));
            each.probabilities[decision.healthy(0) ? 0 : 1] = 1 - predictions.probability(i);
        }
        if (decision.knows_health()) weigh_disease(each, decision, outputs);
        cases.push_back(std::move(each));
    }
    return cases;
}

LabelledAnswers subset(const LabelledAnswers& cases, const std::vector<std::size_t>& images) {
    LabelledAnswers chosen;
    chosen.reserve(images.size());
    for (const std::size_t image : images) chosen.push_back(cases[image]);
    return chosen;
}

} // namespace fovea::evaluate
