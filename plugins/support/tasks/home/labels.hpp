// `task.labels`: the grades that a clinic has given to a few of its photographs.
#pragma once

#include "tasks/results/recorded_answers.hpp"

namespace fovea::home {

/// By the photograph's name.
using Labels = std::map<std::string, std::string>;

/// From a table with the columns `image` and `label`. A blank label, or one that means "no grade", is left out. Throws
/// an InputError at a photograph that the data lacks, a label that the model does not know, or if none is left.
Labels read_labels(const std::filesystem::path& file, const pipeline::Setup& setup);

/// Gives these labels to the answers, and takes any other away: the sub-folders of a clinic need not be classes.
void apply_labels(results::RecordedAnswers& answers, const Labels& labels);

inline bool is_labelled(const results::Row& row) {
    return row.truth != results::Answer::unknown;
}

} // namespace fovea::home
