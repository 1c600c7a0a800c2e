#pragma once

#include "options.hpp"
#include "pictured_case.hpp"
#include "tasks/results/recorded_answers.hpp"

namespace fovea::robustness {

using results::Answer;

/// A run's table of answers, with what was searched and what was pictured.
class Findings {
public:
    Findings(Run run, const Options& options);

    const results::RecordedAnswers& answers() const { return answers_; }
    const pipeline::ImageRecords& recorded() const { return answers_.recorded; }
    const pipeline::Decision& decision() const { return answers_.decision(); }
    const std::vector<SearchCase>& cases() const { return cases_; }
    /// Those that were searched, and so without any that a quality check rejects as taken.
    const results::Rows& rows() const { return rows_; }
    const Answer& eye(std::size_t row) const { return *rows_.all[row].of; }
    /// Here an exhibit's `image` is its place in `rows`.
    const std::vector<PicturedCase>& pictured_cases() const { return pictured_cases_; }

    const std::string& answer(int index) const { return rows_.question.answers.at(index); }
    /// These give the value of a quantity in place of the answer.
    std::string as_taken(const Answer& eye) const { return rows_.question.in_words(eye.predicted, eye.value()); }
    std::string at_worst(const Finding& finding) const;
    /// "ungradable" if the quality check rejects the worst case.
    std::string worst_answer(const Finding& finding) const;
    bool several_optimizers() const;
    /// "geometric 0.05", with the optimizer if there are several.
    std::string title(std::size_t case_index) const;
    Description description(std::size_t case_index) const;
    /// The cases of each pair of a sweep and an optimizer, by rising strength.
    std::vector<std::vector<std::size_t>> series() const;

    void write_images_csv() const;

private:
    results::RecordedAnswers answers_;
    results::Rows rows_;
    std::vector<SearchCase> cases_;
    std::vector<PicturedCase> pictured_cases_;
    std::vector<Description> descriptions_; ///< of each case; none until a shard is finished
    bool critical_;
    bool chance_;
};

} // namespace fovea::robustness
