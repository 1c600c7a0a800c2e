#include "tasks/pipeline/records/image_records.hpp"

#include "io/hash.hpp"
#include "tasks/identity/patient.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/cautions.hpp"
#include "tasks/pipeline/records/duplicates.hpp"
#include "tasks/pipeline/records/growth.hpp"

#include <fmt/ranges.h>

namespace fovea::pipeline {

namespace {

/// Goes right below the finding, since every figure depends on it.
void add_calibrator_note(std::vector<Value>& blocks, const Fitted& fitted) {
    const blocks::Text note{fmt::format("By the calibrator ({}), an eye counts as diseased from {} up. Its "
                                        "probabilities hold where {:.3g}% of eyes are diseased.",
                                        fitted.type, fitted.threshold_in_words(),
                                        100 * fitted.prevalence.value_or(fitted.diseased_share)),
                            "note"};
    blocks.insert(blocks.begin() + (blocks.empty() ? 0 : 1), note);
}

} // namespace

ImageRecords::ImageRecords(Run run, const std::function<void(const ImageRecord&)>& visit, Rejected rejected)
    : run_(run), setup_(setup_of(run)), check_(run.find(quality_key)),
      calibrator_(run.find("calibrator").as<std::optional<Fitted>>()) {
    if (setup_.listing.empty()) throw Error("the run has no records to summarise");
    files::Hash hash;
    run.each(image_prefix, [&](const Value& stored) {
        const auto record = stored.as<ImageRecord>();
        const Item& item = record.item;
        hash.add(fmt::format("{:?}{:?}{}\n", item.name, item.label, record.hash));
        add_cost(record.cost);
        if (!item.skipped.empty()) {
            skipped_.push_back(item);
            return;
        }
        has_groups_ = has_groups_ || !item.group.empty();
        has_sources_ = has_sources_ || !item.source.empty();
        for (const auto& [column, stratum] : item.strata) strata_columns_.insert(column);
        if (rejected == Rejected::left_out && !record.grading.gradable) {
            left_out_.push_back(record);
            return;
        }
        items_.push_back(item);
        visit(record);
    });
    data_hash_ = hash.finish();
    // No single shard can know this.
    if (assessed() == 0 && finished())
        throw InputError("no image could be used\n`fovea check` with the same config says why");
}

bool ImageRecords::labelled() const {
    return std::ranges::any_of(items_, [](const Item& item) { return !item.label.empty(); }) ||
           std::ranges::any_of(left_out_, [](const ImageRecord& record) { return !record.item.label.empty(); });
}

std::vector<int> ImageRecords::groups() const {
    std::vector<int> numbers;
    if (!has_groups_) return numbers;
    std::map<std::string, int> first;
    numbers.reserve(items_.size());
    for (const Item& item : items_)
        numbers.push_back(first.try_emplace(patient_key(item), static_cast<int>(numbers.size())).first->second);
    return numbers;
}

std::map<std::string, std::vector<std::size_t>> ImageRecords::sources() const {
    std::map<std::string, std::vector<std::size_t>> images;
    for (std::size_t i = 0; i < items_.size(); ++i)
        if (!items_[i].source.empty()) images[items_[i].source].push_back(i);
    return images;
}

void ImageRecords::add_cost(const Cost& cost) {
    forward_passes_ += cost.forward_passes;
    model_seconds_ += cost.model_seconds.value_or(0);
    if (cost.arithmetic) arithmetics_.insert(*cost.arithmetic);
}

void ImageRecords::add_origin_columns(std::vector<std::string>& header) const {
    if (has_groups_) header.emplace_back("group");
    if (has_sources_) header.emplace_back("source");
    for (const std::string& column : strata_columns_) header.push_back("stratum_" + column);
}

void ImageRecords::add_origin(std::vector<Value>& row, const Item& item) const {
    if (has_groups_) row.emplace_back(item.group);
    if (has_sources_) row.emplace_back(item.source);
    const auto& strata = item.strata;
    for (const std::string& column : strata_columns_)
        row.emplace_back(strata.contains(column) ? strata.at(column) : "");
}

void ImageRecords::complete(Summary& summary, const Decision& decision) const {
    complete(summary);
    summary.figures.set("hashes", Value(summary.figures["hashes"]).set("system", system_of(*this, decision).hash()));
}

void ImageRecords::complete(Summary& summary) const {
    add_trained_on(run_, assessed(), summary);
    std::vector<std::string> reasons;
    Value skipped = Value::list();
    files::CsvWriter csv({"image", "label", "reason"});
    blocks::Table table{.columns = {{"Image"}, {"Label"}, {"Reason"}}};
    for (const Item& item : skipped_) {
        reasons.push_back(fmt::format("skipped {}: {}", item.name, item.skipped));
        skipped.push(Value::table({{"image", item.name}, {"reason", item.skipped}}));
        csv.row(table.rows.emplace_back(std::vector<Value>{item.name, item.label, item.skipped}));
    }
    add_duplicates(run_, summary);
    if (!skipped_.empty()) {
        run_.write("skipped.csv", csv.text());
        const std::string count = counted(skipped_.size(), "image");
        summary.table.caption +=
            fmt::format("{}Skipped {}; skipped.csv says why.", summary.table.caption.empty() ? "" : "\n", count);
        summary.blocks.insert(
            summary.blocks.end(),
            {blocks::Text{fmt::format("The figures leave out {}:\n{}", count, first_few(reasons, "\n")), "warning"},
             blocks::Heading{"Not assessed"}, table});
    }
    summary.figures = Value::table({{"images", items_.size()}}).update(summary.figures);
    if (calibrator_) {
        summary.figures.set("calibrator", *calibrator_);
        add_calibrator_note(summary.blocks, *calibrator_);
    }
    if (!arithmetics_.empty()) summary.figures.set("arithmetic", fmt::to_string(fmt::join(arithmetics_, ", ")));
    summary.figures.set("skipped", skipped)
        .set("forward_passes", forward_passes_)
        .set("hashes",
             Value::table(
                 {{"weights", setup_.model["hash"]}, {"data", data_hash_}, {"quality", check_["model"]["hash"]}}))
        .set("timing", Value::table({{"model_seconds", model_seconds_}}).update(summary.figures["timing"]));
}

void add_to_finding(Summary& summary, const std::string& sentence) {
    Value& finding = summary.blocks.front();
    finding.set("text", finding["text"].text() + ' ' + sentence);
    summary.table.caption += (summary.table.caption.empty() ? "" : "\n") + sentence;
}

} // namespace fovea::pipeline
