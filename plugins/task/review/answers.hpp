// The files that reviewers save from the page. page/sheet.js writes them, and docs/review.md gives their format.
#pragma once

#include "source.hpp"

namespace fovea::review {

inline constexpr int answers_format = 1;

struct Answers {
    std::vector<ReviewerAnswers> reviewers = {}; ///< one a reviewer, however many files each saved
    std::vector<std::string> warnings = {};
};

/// A folder stands for the JSON files in it. Throws an InputError that names a file which does not answer `source`.
Answers read_answers(const std::vector<std::filesystem::path>& paths, const Source& source);

} // namespace fovea::review
