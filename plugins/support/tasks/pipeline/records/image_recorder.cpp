#include "tasks/pipeline/records/image_recorder.hpp"

#include "io/hash.hpp"
#include "tasks/identity/trained.hpp"
#include "tasks/pipeline/records/cautions.hpp"
#include "tasks/pipeline/records/image_records.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {
namespace {

constexpr const char* start_again = "\nresults of both cannot be mixed: start again with --fresh, or use another --out";

std::string hash_of_listing(const Data& data) {
    files::Hash hash;
    for (const Item& item : data.items()) {
        hash.add(fmt::format("{:?}{:?}{:?}{:?}\n", item.name, item.label, item.group, item.source));
        for (const auto& [column, stratum] : item.strata) hash.add(fmt::format("{:?}{:?}\n", column, stratum));
    }
    return hash.finish();
}

} // namespace

void record_once(Run run, const std::string& key, const Value& record, const std::string& what) {
    const Value stored = run.find(key);
    if (stored.is_null()) run.append(key, record);
    else if (stored != record)
        throw InputError(
            fmt::format("{} has changed since the run in {} began{}", what, run.directory().string(), start_again));
}

std::string image_key(std::size_t index) {
    return fmt::format("{}{:08}", image_prefix, index);
}

ImageRecorder::ImageRecorder(Host host, Run run, const Data& data, const ModelInfo* model, const Value& details)
    : host_(host), run_(run), data_(&data) {
    check_setup({data.items().size(), hash_of_listing(data), model != nullptr ? Value(*model) : Value(), details});
    find_pending();
    show_progress();
}

ImageRecorder::ImageRecorder(Host host, Run run, const Setup& setup, const Value& details)
    : ImageRecorder(host, run, setup.data, &setup.predictor.info(), details) {
    if (setup.calibrator) record_once(run, "calibrator", *setup.calibrator, "the calibrator");
    if (setup.quality) record_once(run, quality_key, *setup.quality, "the quality check");
    learned_ = trained_hashes(setup.predictor.model());
    if (learned_.empty()) return;
    record_once(run, trained_on_key, true, "the list of training images");
    // The list may be newer than the finished images.
    run.each(image_prefix, [&](const Value& stored) {
        if (const auto record = stored.as<ImageRecord>(); record.item.skipped.empty())
            record_if_learned(record.index, record.hash);
    });
}

void ImageRecorder::check_setup(const SetupRecord& setup) const {
    if (run_.find(setup_key).is_null()) {
        run_.append(setup_key, setup);
        return;
    }
    const auto stored = run_.find(setup_key).as<SetupRecord>();
    const std::string since = " changed since the run in " + run_.directory().string() + " began";
    if (stored.listing != setup.listing)
        throw InputError(fmt::format("the images or their labels have{} ({} then, {} now){}", since, stored.images,
                                     setup.images, start_again));
    if (stored.model["hash"] != setup.model["hash"]) throw InputError("the weights have" + since + start_again);
    for (const std::string& key : stored.model.keys())
        if (key != "about" && key != "alternatives" && stored.model[key] != setup.model[key])
            throw InputError(fmt::format("the model's \"{}\" has{}{}", key, since, start_again));
}

void ImageRecorder::find_pending() {
    std::vector<std::pair<std::size_t, std::string>> finished;
    for (std::size_t index = 0; index < data_->items().size(); ++index) {
        if (!run_.owns(index)) continue;
        const Value record = run_.find(image_key(index));
        if (record.is_null()) pending_.push_back(index);
        else finished.emplace_back(index, record["hash"].value_or(""));
        used_any_ = used_any_ || (!record.is_null() && !record.has("skipped"));
    }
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

void ImageRecorder::record_if_learned(std::size_t index, const std::string& hash) {
    if (!learned_.contains(hash)) return;
    const std::string& name = data_->items()[index].name;
    if (!std::exchange(met_learned_, true))
        host_.note("the model was trained on some of these images, such as " + name);
    record_once(run_, fmt::format("{}/{}", trained_on_key, image_key(index)), name, "the list of images");
}

void ImageRecorder::finish(const Loaded& image, const Value& result) {
    used_any_ = true;
    append(image, result);
    record_if_learned(image.index, image.hash);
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
