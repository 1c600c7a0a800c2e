#include "tasks/results/recorded_answers.hpp"

#include "tasks/decision/class_order.hpp"
#include "tasks/decision/labels.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/figure_keys.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/results/one_answer.hpp"

#include <fmt/ranges.h>

namespace fovea::results {
namespace {

using pipeline::Decision;

/// Until it is judged, its `probability` is the calibrator's.
Answer answer_in(const pipeline::ImageRecord& record) {
    const auto searched = record.all.as<pipeline::SearchedImage>();
    return {.item = record.item,
            .index = record.index,
            .hash = record.hash,
            .status = record.grading.gradable ? Status::answered : Status::rejected,
            .reason = record.grading.reason,
            .quality_margin = record.grading.quality_margin,
            .truth = searched.truth,
            .predicted = searched.predicted,
            .right = searched.findings.empty() ? searched.truth == searched.predicted
                                               : searched.findings.front().verdict != Verdict::wrong,
            .margin = searched.margin,
            .outputs = record.prediction.outputs,
            .score = searched.value,
            .probability = record.prediction.probability.value_or(undefined),
            .mask_hash = record.mask_hash,
            .segmentation = record.segmentation.value_or(pipeline::Segmentation()),
            .findings = searched.findings,
            .brackets = searched.brackets};
}

void weigh_disease(Answer& answer, const Decision& decision, const Question& question) {
    double nearest = undefined;
    answer.probability = answer.probabilities.empty() ? undefined : 0;
    for (int each = 0; each < std::ssize(question.answers); ++each) {
        if (!question.is_diseased(each)) continue;
        nearest = std::fmax(nearest, answer.support[each]);
        if (answer.probabilities.empty()) continue;
        const double own = answer.probabilities[each];
        answer.probability = decision.multi_label() ? std::max(answer.probability, own) : answer.probability + own;
    }
    if (!decision.scores()) {
        answer.suspicion = decision.knows_health() ? decision.disease_score(answer.outputs)
                                                   : decision.log_odds(answer.outputs, question.healthy);
        return;
    }
    // Where the lowest grade is healthy, the score itself ranks; a margin would fall again between two higher grades.
    const bool rises = !question.is_diseased(decision.answer_for(decision.classes().front()).value_or(0));
    answer.suspicion = rises ? answer.score : nearest;
}

/// What is measured in place of a class, if anything: a mask always; a score if it was searched, or has true values.
std::optional<pipeline::Quantity> quantity_of(const RecordedAnswers& answers, const pipeline::DecisionOptions& options,
                                              pipeline::Labels labels) {
    if (labels != pipeline::Labels::required || answers.decision().segments()) return answers.decision().quantity();
    std::map<std::string, std::size_t> counts;
    for (const Answer& answer : answers.table.answers) ++counts[answer.item.label];
    if (!measures(answers.decision(), options, answers.recorded.model(), counts)) return std::nullopt;
    return pipeline::Quantity{"score"};
}

/// A search has judged the photograph itself, and has left its value in `score`.
void judge_quantity(Answer& answer, const Decision& decision, const Question& question) {
    if (question.decides) {
        if (decision.segments()) answer.dice = std::exchange(answer.score, undefined);
        return;
    }
    answer.score = decision.segments() ? undefined : decision.score(answer.outputs);
    if (decision.segments()) answer.dice = metrics::mean(answer.segmentation.dices);
    else answer.true_score = decision::number_in(answer.item.label);
    answer.truth = std::isnan(answer.dice) && std::isnan(answer.true_score) ? Answer::unknown : 0;
    answer.right = !(answer.dice <= question.quantity->limit);
    answer.predicted = answer.right ? 0 : 1;
}

} // namespace

Question question_of(const Decision& decision, const std::vector<std::string>& healthy) {
    Question question{.answers = decision.answers(),
                      .decides = !decision.answers().empty(),
                      .ranks = true,
                      .has_probabilities = !decision.scores()};
    if (!question.decides || (!decision.knows_health() && healthy.empty())) return question;
    for (int answer = 0; answer < std::ssize(question.answers); ++answer)
        question.healthy.push_back(decision.healthy(answer));
    if (decision.knows_health()) return question;
    for (const std::string& name : healthy) {
        const std::optional<std::size_t> answer = pipeline::find_name(question.answers, name);
        if (!answer)
            throw InputError(fmt::format("decision.healthy names \"{}\", which is no answer of the model\nits answers "
                                         "are: {}",
                                         name, fmt::join(question.answers, ", ")));
        question.healthy[*answer] = true;
    }
    return question;
}

void judge(Answer& answer, const Decision& decision, const Question& question, std::optional<double> calibrated) {
    const std::vector<float>& outputs = answer.outputs;
    answer.truth = answer.predicted = Answer::unknown;
    if (decision.scores()) answer.score = decision.score(outputs);
    if (question.answers.empty()) return;

    answer.predicted = decision.answer(outputs);
    if (!answer.item.label.empty()) answer.truth = decision.answer_for(answer.item.label).value_or(Answer::unknown);
    answer.right = answer.predicted == answer.truth;
    answer.margin = answer.truth == Answer::unknown ? undefined : decision.judge(outputs, answer.truth).margin;
    if (decision.scores()) {
        for (int each = 0; each < std::ssize(question.answers); ++each)
            answer.support.push_back(decision.judge(outputs, each).margin);
    } else {
        answer.support = decision.answer_log_odds(outputs);
        answer.probabilities = decision.answer_probabilities(outputs);
    }
    if (calibrated) {
        answer.probabilities.assign(2, *calibrated);
        answer.probabilities[decision.healthy(0) ? 0 : 1] = 1 - *calibrated;
    }
    if (question.knows_health()) weigh_disease(answer, decision, question);
    if (calibrated) answer.probability = *calibrated;
}

pipeline::DecisionOptions decision_of(const StoredRun& stored) {
    return detail::option_from<pipeline::DecisionOptions>(stored.config()["decision"]);
}

RecordedAnswers::RecordedAnswers(const StoredRun& stored, const std::vector<std::string>& healthy)
    : RecordedAnswers(stored.records(), decision_of(stored),
                      stored.summary()["task"] == "evaluate" ? pipeline::Labels::required : pipeline::Labels::any,
                      {stored.config()["task"]["prevalence"].as<std::optional<double>>(),
                       stored.config()["task"]["grades"].as<std::vector<std::string>>(), healthy}) {}

RecordedAnswers::RecordedAnswers(Run run, const pipeline::DecisionOptions& options, pipeline::Labels labels,
                                 const Clinic& clinic)
    : recorded(run, [this](const pipeline::ImageRecord& record) { table.answers.push_back(answer_in(record)); }),
      run_(run), decision_(recorded.decision(options)) {
    std::ranges::transform(recorded.left_out(), std::back_inserter(table.answers), answer_in);
    std::ranges::inplace_merge(table.answers, table.answers.begin() + std::ssize(recorded.items()), {}, &Answer::index);

    if (const auto quantity = quantity_of(*this, options, labels)) {
        table.question = {.answers = pipeline::Quantity::answers(),
                          .decides = recorded.details().has("cases"),
                          .quantity = quantity,
                          .structures = decision_.structures()};
        for (Answer& answer : table.answers) judge_quantity(answer, decision_, table.question);
    } else {
        judge_classes(options, labels, clinic);
    }
    for (const Item& item : recorded.skipped())
        table.answers.push_back({.item = item, .status = Status::skipped, .reason = item.skipped});
    number_patients(table);
}

void RecordedAnswers::judge_classes(const pipeline::DecisionOptions& options, pipeline::Labels labels,
                                    const Clinic& clinic) {
    const bool only_ranks = decision_.answers().empty() && labels == pipeline::Labels::required;
    const Decision sides = only_ranks ? pipeline::healthy_or_not(options, recorded.model()) : decision_;
    Question& question = table.question = question_of(sides, clinic.healthy);
    const auto& calibrator = recorded.calibrator();
    question.decides = !decision_.answers().empty();
    question.has_probabilities = question.has_probabilities || calibrator;
    question.prevalence = clinic.prevalence || !calibrator ? clinic.prevalence : calibrator->prevalence;
    question.grades = pipeline::grades_of(decision_, clinic.grades);

    // A search of the labels has judged each photograph itself.
    if (recorded.details().has("cases")) question.ranks = question.has_probabilities = false;
    else
        for (Answer& answer : table.answers)
            judge(answer, sides, question, calibrator ? std::optional(answer.probability) : std::nullopt);
}

bool RecordedAnswers::has_truth() const {
    if (!table.question.quantity) return recorded.labelled();
    return std::ranges::any_of(table.answers, &Answer::has_true_value);
}

Rows RecordedAnswers::assessed() const {
    return rows().where([](const Row& row) { return row.of->status != Status::skipped; });
}

std::string RecordedAnswers::predicted(const Answer& answer) const {
    return table.question.decides && answer.status != Status::skipped ? table.question.answers.at(answer.predicted)
                                                                      : "";
}

Value RecordedAnswers::record_of(const Answer& answer) const {
    return run_.find(pipeline::image_key(answer.index));
}

void RecordedAnswers::complete(Summary& summary) const {
    write_answers_csv();
    // The first images of a run are often all of one class.
    if (recorded.finished()) warn_of_one_answer(summary, answered());
    recorded.complete(summary, decision_);
}

Keys with_common_keys(Keys own) {
    own.insert(own.end(), {"intervals", "patients", "sources", "strata"});
    return pipeline::with_recorded_figures(std::move(own));
}

} // namespace fovea::results
