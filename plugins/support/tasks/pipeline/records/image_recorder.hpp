#pragma once

#include "tasks/images/preprocessing_check.hpp"
#include "tasks/pipeline/records/image_record.hpp"
#include "tasks/pipeline/setup.hpp"

#include <fovea/model_info.hpp>
#include <fovea/run.hpp>

namespace fovea::pipeline {

/// The records of a task that works image by image: one "setup", then one "image/N" for each image.
/// ImageRecords reads them back.
class ImageRecorder {
public:
    /// Starts the records, or checks that they were made from these very weights and images. `model` may be null.
    /// `details` is whatever else the task needs to summarise.
    ImageRecorder(Host host, Run run, const Data& data, const ModelInfo* model, const Value& details = {});
    /// The same, with the setup's calibrator and quality check too. A few finished images are put to the model and the
    /// check again, and must come out as they did.
    ImageRecorder(Host host, Run run, Setup& setup, const Value& details = {});

    /// The images of this shard that have no record yet.
    const std::vector<std::size_t>& pending() const { return pending_; }

    /// Records an image. `result` is a table with its task's fields, and any parts of an ImageRecord. Throws an
    /// InputError if the image was stretched only because the model has no `fit`.
    void finish(const Loaded& image, const Value& result);
    /// Records an image that has `skipped` set, and tells of the first few.
    void skip(const Loaded& image);
    void show_progress(const std::string& note = {}) const;

private:
    void check_setup(const SetupRecord& setup) const;
    void check_answers(Setup& setup) const;
    void check_mask_files() const;
    void find_pending();
    void refuse_if_all_skipped() const;
    void record_overlap(std::size_t index, const std::string& hash) const;
    void append(const Loaded& image, const Value& result);

    Host host_;
    Run run_;
    const Data* data_;
    PreprocessingCheck preprocessing_;
    const Setup* setup_ = nullptr;
    std::vector<std::size_t> pending_;
    std::vector<std::size_t> answered_; ///< in earlier attempts
    std::size_t done_ = 0;
    std::size_t total_ = 0;
    bool uses_masks_ = false;
    bool used_any_ = false;
    std::size_t skipped_ = 0;
};

/// Appends a record, or checks that the run has this very one. `what` names it in the InputError.
void record_once(Run run, const std::string& key, const Value& record, const std::string& what);

/// The key of the record of an image.
std::string image_key(std::size_t index);

} // namespace fovea::pipeline
