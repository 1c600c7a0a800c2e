#include "tasks/pipeline/records/image_recorder.hpp"

#include "tasks/pipeline/records/cautions.hpp"
#include "tasks/pipeline/records/growth.hpp"
#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/pipeline/records/resume_check.hpp"
#include "tasks/pipeline/true_masks.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {
namespace {

constexpr const char* start_again = "\nresults of both cannot be mixed: start again with --fresh, or use another --out";

[[noreturn]] void refuse_resume(Run run, const std::string& what_has) {
    throw InputError(
        fmt::format("{} changed since the run in {} began{}", what_has, run.directory().string(), start_again));
}

void refuse_other_system(Run run, const System& then, const System& now) {
    const std::vector<std::string> parts = differences(then, now);
    if (!parts.empty())
        refuse_resume(run, parts.front() == "weights" ? "the weights have" : "the " + parts.front() + " has");
}

} // namespace

void record_once(Run run, const std::string& key, const Value& record, const std::string& what) {
    const Value stored = run.find(key);
    if (stored.is_null()) run.append(key, record);
    else if (stored != record) refuse_resume(run, what + " has");
}

std::string image_key(std::size_t index) {
    return fmt::format("{}{:08}", image_prefix, index);
}

ImageRecorder::ImageRecorder(Host host, Run run, const Data& data, const ModelInfo* model, const Value& details)
    : host_(host), run_(run), data_(&data), preprocessing_(run) {
    if (model != nullptr) preprocessing_.add(*model);
    check_setup({data.items().size(), hash_of_listing(data), model != nullptr ? Value(*model) : Value(), details});
    find_pending();
    show_progress();
}

ImageRecorder::ImageRecorder(Host host, Run run, Setup& setup, const Value& details)
    : ImageRecorder(host, run, setup.data, &setup.predictor.info(), details) {
    preprocessing_.add(setup.predictor.model());
    if (setup.quality) preprocessing_.add(setup.quality->predictor().model(), "quality");
    if (setup.calibrator) record_once(run, "calibrator", *setup.calibrator, "the calibrator");
    if (const Value stored = run.find(quality_key); setup.quality && stored.is_null())
        run.append(quality_key, *setup.quality);
    else if (setup.quality)
        refuse_other_system(run, {.quality = quality_part(stored)}, {.quality = quality_part(*setup.quality)});
    uses_masks_ = setup.decision.segments();
    check_mask_files();
    check_answers(setup);

    if (setup.trained_on.empty() && setup.calibrated_on.empty()) return;
    setup_ = &setup;
    record_once(run, trained_on_key, true, "the list of training images");
    // The lists may be newer than the finished images.
    for (const std::size_t index : answered_) record_overlap(index, run.find(image_key(index))["hash"].text());
}

void ImageRecorder::check_setup(const SetupRecord& setup) const {
    if (run_.find(setup_key).is_null()) {
        run_.append(setup_key, setup);
        return;
    }
    const SetupRecord stored = setup_of(run_);
    if (stored.listing != setup.listing)
        throw InputError(
            fmt::format("the images or their labels have changed since the run in {} began ({} then, {} now){}",
                        run_.directory().string(), stored.images, setup.images, start_again));
    if (!setup.model.is_null())
        refuse_other_system(run_, system_of(stored.model.as<ModelInfo>()), system_of(setup.model.as<ModelInfo>()));
}

void ImageRecorder::check_answers(Setup& setup) const {
    const std::size_t count = std::min<std::size_t>(answered_.size(), 4);
    std::vector<Value> records(count);
    for (std::size_t i = 0; i < count; ++i) records[i] = run_.find(image_key(answered_[i * answered_.size() / count]));
    if (const std::optional<std::string> image = changed_answer(setup, records))
        refuse_resume(run_, fmt::format("what the model{} gives for {} has",
                                        setup.quality ? " or the quality check" : "", *image));
}

void ImageRecorder::check_mask_files() const {
    if (!uses_masks_) return;
    for (const std::size_t index : answered_)
        if (const Item& item = data_->items()[index];
            run_.find(image_key(index)).as<ImageRecord>().mask_hash != mask_hash_of(item))
            refuse_resume(run_, "the mask of " + item.name + " has");
}

void ImageRecorder::find_pending() {
    std::vector<std::pair<std::size_t, std::string>> finished;
    for (std::size_t index = 0; index < data_->items().size(); ++index) {
        if (!run_.owns(index)) continue;
        const Value record = run_.find(image_key(index));
        if (record.is_null()) pending_.push_back(index);
        else finished.emplace_back(index, record["hash"].value_or(""));
        if (record.is_null() || record.has("skipped")) continue;
        answered_.push_back(index);
        if (const Item& item = data_->items()[index]; !item.skipped.empty())
            throw InputError(fmt::format("the run in {} used the image {}, which is now skipped: {}{}",
                                         run_.directory().string(), item.name, item.skipped, start_again));
    }
    used_any_ = !answered_.empty();
    host_.parallel_for(finished.size(), [&](std::size_t i) {
        host_.throw_if_cancelled();
        const auto& [index, hash] = finished[i];
        if (data_->hash(index) != hash)
            throw InputError(fmt::format("the image {} has changed since it was used in {}{}",
                                         data_->items()[index].name, run_.directory().string(), start_again));
    });
    done_ = finished.size();
    total_ = done_ + pending_.size();
    refuse_if_all_skipped();
}

void ImageRecorder::refuse_if_all_skipped() const {
    if (!used_any_ && done_ == data_->items().size())
        throw InputError("no image could be used\n`fovea check` with the same config says why");
}

void ImageRecorder::record_overlap(std::size_t index, const std::string& hash) const {
    if (setup_ == nullptr) return;
    const std::optional<Overlap> overlap =
        overlap_of(setup_->trained_on, setup_->calibrated_on, data_->dataset(), data_->items()[index], hash);
    const std::string key = fmt::format("{}/{}", trained_on_key, image_key(index));
    if (overlap && run_.find(key).is_null()) run_.append(key, *overlap);
}

void ImageRecorder::finish(const Loaded& image, const Value& result) {
    preprocessing_.require_fit(data_->items()[image.index].name, image.original);
    used_any_ = true;
    append(image, uses_masks_ ? Value(result).set("mask_hash", mask_hash_of(data_->items()[image.index])) : result);
    record_overlap(image.index, image.hash);
}

void ImageRecorder::skip(const Loaded& image) {
    constexpr std::size_t shown = 10;
    if (++skipped_ <= shown) host_.note(fmt::format("skipped {}: {}", data_->items()[image.index].name, image.skipped));
    append(image, Value::table({{"skipped", image.skipped}}));
    refuse_if_all_skipped();
}

void ImageRecorder::append(const Loaded& image, const Value& result) {
    const Item& item = data_->items()[image.index];
    const Item named{
        .name = item.name, .label = item.label, .group = item.group, .source = item.source, .strata = item.strata};
    run_.append(image_key(image.index), Value(named).set("index", image.index).set("hash", image.hash).update(result));
    ++done_;
    show_progress();
}

void ImageRecorder::show_progress(const std::string& note) const {
    host_.progress("images", done_, total_, note);
}

} // namespace fovea::pipeline
