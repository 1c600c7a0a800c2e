#pragma once

#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/pipeline/setup.hpp"
#include "tasks/results/figure.hpp"

#include <fovea/stored_run.hpp>

namespace fovea::results {

/// The question that a decision asks. `healthy` names answers, for a decision that does not know health itself.
Question question_of(const pipeline::Decision& decision, const std::vector<std::string>& healthy = {});

/// Fills in all that follows from the answer's label and outputs. `calibrated` is a probability of disease.
void judge(Answer& answer, const pipeline::Decision& decision, const Question& question,
           std::optional<double> calibrated = {});

/// What the figures need to know beyond the run's records and decision.
struct Clinic {
    std::optional<double> prevalence = {};
    std::vector<std::string> grades = {}; ///< the answers from the lowest up
    std::vector<std::string> healthy = {};
};

/// The [decision] of another run.
pipeline::DecisionOptions decision_of(const StoredRun& stored);

/// The table of answers of a run that recorded the model's outputs for each image, or a search of each.
class RecordedAnswers {
public:
    /// A further column of images.csv.
    struct Column {
        std::string name;
        std::function<Value(const Answer&)> cell;
    };

    /// With labels `required`, a score that has no threshold is ranked against the healthy labels, or
    /// measured against numbers.
    RecordedAnswers(Run run, const pipeline::DecisionOptions& options, pipeline::Labels labels,
                    const Clinic& clinic = {});
    /// Of another run, which must outlive it. `healthy` names answers, in case its config did not.
    explicit RecordedAnswers(const StoredRun& stored, const std::vector<std::string>& healthy = {});
    // Rows point into it.
    RecordedAnswers(const RecordedAnswers&) = delete;
    RecordedAnswers& operator=(const RecordedAnswers&) = delete;

    Run run() const { return run_; }
    const pipeline::Decision& decision() const { return decision_; }
    /// Every photograph that was listed.
    Rows rows() const { return Rows::of(table); }
    Rows answered() const { return rows().with(Status::answered); }
    /// Those that the model saw: the answered and the rejected.
    Rows assessed() const;
    /// Whether the answers were judged by labels or true masks, and not by what the model gave as taken.
    bool has_truth() const;
    /// Empty if the decision gives none.
    std::string predicted(const Answer& answer) const;
    /// With the fields that only its task knows.
    Value record_of(const Answer& answer) const;

    /// A row for each assessed photograph, with its outputs. A column `reason` among `further` stands in for the
    /// reasons of the check or the model.
    void write_images_csv(std::vector<Column> further = {}) const;
    /// A row for each photograph that was listed, with what became of it.
    void write_answers_csv() const;
    /// Writes that, and adds what every such run reports.
    void complete(Summary& summary) const;

    AnswerTable table;
    pipeline::ImageRecords recorded;

private:
    void judge_classes(const pipeline::DecisionOptions& options, pipeline::Labels labels, const Clinic& clinic);

    Run run_;
    pipeline::Decision decision_;
};

/// For `Params::figures`: the keys that `measure`, `with_subgroups` and `complete` give, after a task's own.
Keys with_common_keys(Keys own);

} // namespace fovea::results
