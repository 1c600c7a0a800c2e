// Reasons to distrust a run's figures. They derive from its records, so a resumed or merged run gives them too.
#pragma once

#include "tasks/pipeline/decision.hpp"
#include "tasks/pipeline/records/image_record.hpp"

#include <fovea/task.hpp>

namespace fovea::pipeline {

/// Where it is known what the weights or the threshold were fitted to, a run has a record under this key, and an
/// Overlap for each such image under this key followed by "/" and the image's own.
inline constexpr const char* trained_on_key = "trained_on";

/// Gives the figure `trained_on` if it is known, and a warning unless it is 0.
void add_trained_on(Run run, std::size_t images, Summary& summary);

/// Notices a model that gives one answer to every photograph or patient, which looks perfectly robust and may look
/// accurate.
class AnswerVariety {
public:
    /// `truth` is empty for an image without a label.
    void add(const std::string& truth, const std::string& answer);
    /// From the record of an image, which holds the model's `outputs` or the answer that it `predicted`.
    void add(const ImageRecord& record, const Decision& decision);
    void warn_if_none(Summary& summary) const;

private:
    struct Patient {
        bool diseased = false;
        bool referred = false;
    };

    std::map<std::string, Patient> patients_;
    std::size_t images_ = 0;
    std::string truth_;
    std::string answer_;
    bool truths_differ_ = false;
    bool answers_differ_ = false;
};

} // namespace fovea::pipeline
