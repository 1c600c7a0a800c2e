// The table of answers: what became of each photograph that a run listed. Every figure is a function of its rows.
// Stored comparisons hold these keys, so they only ever grow.
#pragma once

#include "tasks/decision/criterion.hpp"
#include "tasks/pipeline/records/image_record.hpp"
#include "tasks/search/records.hpp"

#include <fovea/dataset.hpp>

namespace fovea::results {

using pipeline::Finding;
using pipeline::Verdict;

/// What the model was asked, and what it can tell.
struct Question {
    std::vector<std::string> answers = {};
    std::vector<bool> healthy = {}; ///< for each answer; empty if that is not known
    std::vector<int> grades = {};   ///< each answer's place among them; empty if their order is not known
    bool decides = true;            ///< false for a score without a threshold, which only ranks
    bool ranks = false;             ///< the answers have `support`, or with one healthy answer of two, `suspicion`
    bool has_probabilities = false;
    bool names_patients = false;
    std::optional<double> prevalence = {};           ///< of disease in the clinic, for predictive values
    std::optional<decision::Quantity> quantity = {}; ///< that is measured in place of a class
    std::vector<std::string> structures = {};        ///< that a mask marks

    bool measures(std::string_view key) const { return quantity && quantity->key == key; }
    /// The answer's name; or "a Dice of 0.43", if that is measured.
    std::string in_words(int answer, double value) const;
    bool knows_health() const { return !healthy.empty(); }
    bool refers() const { return decides && knows_health(); }
    /// Whether the answers are just a healthy and a diseased one.
    bool of_disease() const { return healthy.size() == 2; }
    bool is_diseased(int answer) const { return knows_health() && answer >= 0 && !healthy.at(answer); }

    FOVEA_RECORD(Question, answers, healthy, grades, decides, ranks, has_probabilities, names_patients, prevalence,
                 quantity)
};

enum class Status { answered, rejected, skipped };

constexpr auto names_of(Status) {
    return std::array<std::string_view, 3>{"answered", "rejected", "skipped"};
}

/// One photograph. A rejected one still has the answer that the quality check kept back.
struct Answer {
    static constexpr int unknown = -1;

    Item item = {};
    std::size_t index = 0; ///< its place in the Data
    std::string hash = {};
    int patient = 0; ///< the same for the photographs of one patient, within a table
    Status status = Status::answered;
    std::optional<std::string> reason = {}; ///< why it was rejected or skipped, or else the model's own
    double quality_margin = undefined;      ///< how far past the threshold of the quality check

    int truth = unknown; ///< a place among the question's answers; in a search without labels, the answer as taken
    int predicted = unknown;
    bool right = false;
    double margin = undefined; ///< of the true answer

    std::vector<float> outputs = {};
    std::vector<double> support = {};       ///< for each answer, a number that grows as the model leans to it
    std::vector<double> probabilities = {}; ///< for each answer
    double score = undefined;               ///< of a model that gives one
    double suspicion = undefined;           ///< grows as the model leans to disease
    double probability = undefined;         ///< of disease
    double true_score = undefined;          ///< the label, if that is a measurement

    double dice = undefined;                   ///< the mean of the structures'; in a search without a true mask, 1
    std::optional<std::string> mask_hash = {}; ///< of the true mask
    pipeline::Segmentation segmentation = {};

    std::vector<Finding> findings = {}; ///< one for each search
    std::vector<pipeline::Bracket> brackets = {};

    bool has_true_value() const { return mask_hash || !std::isnan(true_score); }
    /// Of the question's quantity, as taken.
    double value() const { return std::isnan(dice) ? score : dice; }

    FOVEA_RECORD(Answer, stored_as("", item), hash, patient, status, truth, predicted, right, support, probabilities,
                 score, suspicion, probability, true_score, dice, mask_hash, findings)
};

struct AnswerTable {
    Question question = {};
    std::vector<Answer> answers = {};

    FOVEA_RECORD(AnswerTable, question, answers)
};

/// Numbers the patients of a table whose items are in place.
void number_patients(AnswerTable& table);

} // namespace fovea::results
