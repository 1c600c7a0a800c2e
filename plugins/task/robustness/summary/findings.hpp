#pragma once

#include "options.hpp"
#include "pictured_case.hpp"
#include "tasks/pipeline/records/image_records.hpp"

namespace fovea::robustness {

/// A run's records, read back.
class Findings {
public:
    Findings(Run run, const Options& options);

    Run run() const { return run_; }
    const pipeline::ImageRecords& recorded() const { return recorded_; }
    const pipeline::Decision& decision() const { return decision_; }
    const std::vector<SearchCase>& cases() const { return cases_; }
    /// In step with `recorded().items()`, so without those that a quality check rejects as taken.
    const std::vector<SearchedImage>& eyes() const { return eyes_; }
    /// Here an exhibit's `image` is its place in `eyes`.
    const std::vector<PicturedCase>& pictured_cases() const { return pictured_cases_; }

    const std::string& answer(int index) const { return decision_.answers().at(index); }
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
    /// Whether some label is not itself the answer that is expected for it.
    bool labels_are_grouped() const;

    Run run_;
    std::vector<SearchedImage> eyes_;
    std::map<std::size_t, std::size_t> eye_of_image_;
    pipeline::ImageRecords recorded_;
    pipeline::Decision decision_;
    std::vector<SearchCase> cases_;
    std::vector<PicturedCase> pictured_cases_;
    std::vector<Description> descriptions_; ///< of each case; none until a shard is finished
    bool critical_;
    bool chance_;
};

} // namespace fovea::robustness
