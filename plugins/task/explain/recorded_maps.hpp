#pragma once

#include "options.hpp"
#include "records.hpp"
#include "tasks/pipeline/records/image_records.hpp"

namespace fovea::explain {

/// The records, read back.
class RecordedMaps {
public:
    RecordedMaps(Run run, const Options& options);

    const pipeline::ImageRecords& recorded() const { return recorded_; }
    /// Each one's MapInfo, under its name.
    const Value& explainers() const { return recorded_.details()["explainers"]; }
    /// What the deletion did, in words; empty if there is no deletion score.
    std::string deletion() const { return records_.empty() ? "" : recorded_.details()["deletion"].value_or(""); }
    /// How many images have a lesion mask.
    std::size_t masks() const { return masked_.size(); }

    /// The deletion scores and the pixel AUCs, as far as they apply.
    metrics::Estimates measure(const std::string& explainer, std::uint64_t seed) const;
    /// The mean over the images; without an explainer, that of the random order.
    Curve mean_curve(const std::string& explainer = {}) const;

    /// A row for each image and explainer.
    std::string images_csv() const;
    /// Evenly spaced among all the images; for a detector, from the highest score down. There are fewer than `most` if
    /// a report could not hold their pictures.
    std::vector<blocks::Pictures> gallery(std::size_t most) const;

private:
    void add(ExplainedImage record);
    Curve curve(std::size_t image, const std::string& explainer) const;
    std::vector<double> scores(const std::string& explainer) const;
    std::span<const float> outputs(std::size_t image) const { return records_[image].outputs; }
    double score(std::size_t image) const { return decision_.scores() ? decision_.score(outputs(image)) : undefined; }
    std::string predicted(std::size_t image) const;
    blocks::Pictures card(std::size_t image) const;

    std::vector<ExplainedImage> records_;
    std::vector<std::size_t> masked_;
    std::map<std::string, std::vector<MaskOverlap>> overlaps_; ///< in step with `masked_`
    pipeline::ImageRecords recorded_;
    pipeline::Decision decision_;
};

} // namespace fovea::explain
