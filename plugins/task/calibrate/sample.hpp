#pragma once

#include "tasks/results/recorded_answers.hpp"

namespace fovea::calibrate {

/// Labelled scores.
struct Sample {
    std::vector<double> scores;
    std::vector<char> diseased;
    std::vector<int> groups; ///< each score's patient

    void add(double score, bool is_diseased, int group);
    std::size_t size() const { return scores.size(); }
    std::vector<double> of_class(bool is_diseased) const;

    FOVEA_RECORD(Sample, scores, stored_as("labels", diseased), groups)
};

/// From a table with the columns `score` and `label` (1 is diseased), and perhaps `group`.
Sample read_sample(const std::filesystem::path& file);
/// From a table with the column `score`.
std::vector<double> read_scores(const std::filesystem::path& file);
/// `sides` tells healthy labels from diseased ones.
Sample sample_of(const results::RecordedAnswers& answers, const pipeline::Decision& sides);

/// These throw an InputError that names `origin` if nothing can be learnt.
void refuse_too_few(std::size_t healthy, std::size_t diseased, const std::string& origin);
void refuse_unfit(const Sample& sample, const std::string& origin);

} // namespace fovea::calibrate
