#pragma once

#include "io/csv_writer.hpp"
#include "tasks/decision/detector.hpp"
#include "tasks/pipeline/records/image_record.hpp"

#include <fovea/model_info.hpp>
#include <fovea/task.hpp>

#include <set>

namespace fovea::pipeline {

/// The key of the record of a run's quality check.
inline constexpr const char* quality_key = "quality";

/// Whether the images that the check rejected as taken count among the `items`. A run's own figures leave them out.
enum class Rejected { left_out, included };

/// What an ImageRecorder wrote, read back to be summarised.
class ImageRecords {
public:
    /// Calls `visit` with the record of each image that was not skipped, in the order of `items`.
    ImageRecords(Run run, const std::function<void(const ImageRecord&)>& visit, Rejected rejected = Rejected::left_out);

    const std::vector<Item>& items() const { return items_; }
    const std::vector<Item>& skipped() const { return skipped_; }
    bool checked() const { return !check_.is_null(); }
    /// The record of the quality check; null without one.
    const Value& quality_check() const { return check_; }
    /// The records of the rejected images that were left out.
    const std::vector<ImageRecord>& left_out() const { return left_out_; }
    ModelInfo model() const { return setup_.model.as<ModelInfo>(); }
    const Value& details() const { return setup_.details; }
    const std::optional<Fitted>& calibrator() const { return calibrator_; }
    Decision decision(const DecisionOptions& options) const { return decide(options, model(), calibrator_); }
    bool labelled() const;
    /// Whether every image of the data has its record.
    bool finished() const { return assessed() + skipped_.size() == setup_.images; }

    /// A number for each image's patient, for intervals; empty if no patient is known.
    std::vector<int> groups() const;
    /// The images of each source.
    std::map<std::string, std::vector<std::size_t>> sources() const;

    /// Counts work that belongs to no one image.
    void add_cost(const Cost& cost);

    /// Adds "group", "source" and each "stratum_COLUMN" to a CSV header where any image has them; `add_origin` does
    /// so to a row.
    void add_origin_columns(std::vector<std::string>& header) const;
    void add_origin(std::vector<Value>& row, std::size_t image) const { add_origin(row, items_[image]); }
    void add_origin(std::vector<Value>& row, const Item& item) const;

    /// Adds what every such task reports: counts, hashes, timing, and the skipped images (also as skipped.csv).
    void complete(Summary& summary) const;
    /// The same, for a task that records the model's answers. It adds the hash of the system.
    void complete(Summary& summary, const Decision& decision) const;

private:
    std::size_t assessed() const { return items_.size() + left_out_.size(); }

    Run run_;
    SetupRecord setup_;
    Value check_;
    std::optional<Fitted> calibrator_;
    std::vector<Item> items_;
    std::vector<Item> skipped_;
    std::vector<ImageRecord> left_out_;
    bool has_groups_ = false;
    bool has_sources_ = false;
    std::set<std::string> strata_columns_;
    std::string data_hash_;
    std::int64_t forward_passes_ = 0;
    double model_seconds_ = 0;
    std::set<std::string> arithmetics_;
};

/// Adds a sentence to the finding that opens the report, and a line below the terminal's table.
void add_to_finding(Summary& summary, const std::string& sentence);

} // namespace fovea::pipeline
