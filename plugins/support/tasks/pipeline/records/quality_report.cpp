#include "tasks/pipeline/records/quality_report.hpp"

#include "numerics/metrics/estimates.hpp"
#include "numerics/metrics/intervals.hpp"
#include "numerics/metrics/wording.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/image_records.hpp"

#include <fmt/ranges.h>

namespace fovea::pipeline {
namespace {

/// What the check made of one photograph.
struct CheckedImage {
    std::size_t index;
    std::string name;
    std::string label;
    int patient;
    bool rejected;
    double margin;
    std::string reason;

    std::string picture() const { return fmt::format("rejected/{}.jpg", index); }
};

using CheckedImages = std::vector<CheckedImage>;

CheckedImages read_checked(Run run) {
    CheckedImages images;
    const ImageRecords recorded(
        run,
        [&](const ImageRecord& record) {
            images.push_back({record.index, record.item.name, record.item.label, static_cast<int>(images.size()),
                              !record.grading.gradable, record.grading.quality_margin,
                              record.grading.reason.value_or("")});
        },
        Rejected::included);
    const std::vector<int> patients = recorded.groups();
    for (std::size_t i = 0; i < patients.size(); ++i) images[i].patient = patients[i];
    return images;
}

/// The clearest case first.
CheckedImages rejected_among(CheckedImages images) {
    std::erase_if(images, std::not_fn(&CheckedImage::rejected));
    std::ranges::stable_sort(images, std::greater(), &CheckedImage::margin);
    return images;
}

/// The clearest case of each reason, then the next of each, and so on.
CheckedImages examples_of(const CheckedImages& rejected) {
    constexpr std::size_t most_shown = 12;
    std::map<std::string, int> seen;
    std::multimap<int, const CheckedImage*> by_round;
    for (const CheckedImage& each : rejected) by_round.emplace(seen[each.reason]++, &each);
    CheckedImages examples;
    for (const auto& [round, each] : by_round)
        if (examples.size() < most_shown) examples.push_back(*each);
    return examples;
}

struct RejectedShare {
    RejectedShare(const CheckedImages& checked, std::uint64_t seed) : images(checked.size()) {
        std::vector<char> hits;
        std::vector<int> patients;
        for (const CheckedImage& each : checked) {
            hits.push_back(each.rejected ? 1 : 0);
            patients.push_back(each.patient);
        }
        rejected = std::ranges::count(hits, 1);
        share = metrics::share(hits, patients, seed);
    }

    Value to_value() const {
        return metrics::Estimates{"", images, {{"rejected_share", share}}}.to_value().set("rejected", rejected);
    }

    std::size_t images;
    std::size_t rejected = 0;
    blocks::Estimate share;
};

std::string in_words(const RejectedShare& all, const std::map<std::string, std::size_t>& reasons) {
    if (all.rejected == 0) return "The quality check passes every photograph.";
    std::vector<std::string> parts;
    parts.reserve(reasons.size());
    for (const auto& [reason, count] : reasons) parts.push_back(fmt::format("{} {}", count, reason));
    return fmt::format("The quality check rejects {} of {} ({}){}{}.", all.rejected, counted(all.images, "photograph"),
                       metrics::percent(all.share.value), parts.empty() ? "" : ": ", fmt::join(parts, ", "));
}

void open_finding_with(const std::string& text, Summary& summary) {
    const auto finding = std::ranges::find(summary.blocks, Value("finding"), [](const Value& b) { return b["role"]; });
    if (finding != summary.blocks.end()) finding->set("text", text + ' ' + (*finding)["text"].text());
    summary.table.caption += (summary.table.caption.empty() ? "" : "\n") + text;
}

void list_rejected(Run run, const CheckedImages& rejected, Summary& summary) {
    if (rejected.empty()) return;
    for (const CheckedImage& each : examples_of(rejected))
        if (std::filesystem::exists(run.directory() / each.picture()))
            summary.blocks.emplace_back(blocks::Pictures{
                each.name, {{each.picture(), each.reason.empty() ? "Rejected" : "Rejected: " + each.reason}}});
    blocks::Table table{"Rejected photographs",
                        {{"Image"}, {"Label"}, {"Reason"}, {"Margin", "number", "how far past the check's threshold"}}};
    for (const CheckedImage& each : rejected) table.rows.push_back({each.name, each.label, each.reason, each.margin});
    summary.blocks.emplace_back(table);
}

} // namespace

void save_rejected(Run run, const Setup& setup) {
    if (!setup.quality) return;
    for (const CheckedImage& each : examples_of(rejected_among(read_checked(run)))) {
        const Loaded image = setup.data.load(each.index, setup.quality->predictor().fit());
        if (image.skipped.empty()) run.write(each.picture(), preview(image.picture.view()));
    }
}

void add_quality_check(Run run, std::uint64_t seed, const std::string& sequel, Summary& summary) {
    const Value check = run.find(quality_key);
    if (check.is_null()) return;
    const CheckedImages images = read_checked(run);
    const CheckedImages rejected = rejected_among(images);
    const RejectedShare all(images, seed);
    std::map<std::string, std::size_t> reasons;
    for (const CheckedImage& each : rejected)
        if (!each.reason.empty()) ++reasons[each.reason];
    std::map<std::string, CheckedImages> by_label;
    for (const CheckedImage& each : images)
        if (!each.label.empty()) by_label[each.label].push_back(each);

    blocks::Table table{.columns = {{"Label"}, {"Images", "integer"}, {"Rejected", "integer"}, {"Share", "percent"}},
                        .rows = {{"all", all.images, all.rejected, all.share}},
                        .caption = "Below each share is its 95% interval."};
    Value labels;
    for (const auto& [label, members] : by_label) {
        const RejectedShare own(members, seed);
        labels.append(label, own);
        table.rows.push_back({label, own.images, own.rejected, own.share});
    }
    summary.figures.set("quality", all.to_value().update(Value::table({{"reasons", reasons}, {"labels", labels}})));
    open_finding_with(in_words(all, reasons) + (sequel.empty() ? "" : ' ' + sequel), summary);
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"The quality check"},
                                                 blocks::Text{check["description"].text() + '.', "note"}, table});
    if (all.rejected == all.images && all.images > 0)
        summary.blocks.emplace_back(blocks::Text{"the quality check rejects every photograph, so the model has no "
                                                 "result\nlook at those in the report, and at [quality_decision]",
                                                 "warning"});
    list_rejected(run, rejected, summary);
}

} // namespace fovea::pipeline
