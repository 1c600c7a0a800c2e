#include "tasks/expectation/expectation.hpp"

#include "tasks/expectation/causes.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

#include <fmt/format.h>

namespace fovea::expectation {
namespace {

constexpr const char* prefix = "expect/";
constexpr const char* shard_prefix = "expect-shard/";

/// The table may be mended between two attempts at a run, so there can be several outcomes; the last counts.
std::vector<Value> outcomes(Run run, const std::string& keys) {
    std::vector<Value> all;
    run.each(keys, [&](Value outcome) { all.push_back(std::move(outcome)); });
    return all;
}

/// The last outcome of each shard, added up; null if there is none. The shard that is furthest off gives the advice.
Value outcome_of_shards(Run run) {
    std::map<int, Value> last;
    for (const Value& outcome : outcomes(run, shard_prefix)) last[outcome["shard"].as<int>()] = outcome["outcome"];
    Value worst;
    std::size_t images = 0;
    std::size_t mismatched = 0;
    for (const auto& [shard, outcome] : last) {
        if (worst.is_null() || outcome["max_difference"].number() > worst["max_difference"].number()) worst = outcome;
        images += outcome["images"].as<std::size_t>();
        mismatched += outcome["mismatched"].as<std::size_t>();
    }
    if (worst.is_null()) return worst;
    const std::size_t all = worst["images"].as<std::size_t>() + worst["unpaired_images"].as<std::size_t>();
    return worst.set("images", images).set("mismatched", mismatched).set("unpaired_images", all - images);
}

/// The one that counts; null if there is none.
Value outcome_of(Run run) {
    const std::vector<Value> whole = outcomes(run, prefix);
    return whole.empty() ? outcome_of_shards(run) : whole.back();
}

std::string in_words(const Value& outcome) {
    const auto count = [&](const char* key, const char* noun) {
        return pipeline::counted(outcome[key].as<std::size_t>(), noun);
    };
    std::string images = count("images", "image");
    if (outcome["unpaired_images"] != 0 || outcome["unpaired_rows"] != 0)
        images += fmt::format(" ({} and {} have no partner)", count("unpaired_images", "image"),
                              count("unpaired_rows", "row"));
    const std::string& form = outcome["compared"].text();
    const std::string size =
        form == "answers" ? "" : fmt::format(", by up to {:.3g}", outcome["max_difference"].number());
    if (outcome["matches"].as<bool>())
        return fmt::format("The {} match {} on {}{}.", form, outcome["file"].text(), images,
                           form == "answers" ? "" : fmt::format(", within {:.2g}", outcome["max_difference"].number()));
    return fmt::format("The {} differ from {} on {} of {}{}.\nThis suggests {}.", form, outcome["file"].text(),
                       outcome["mismatched"].number(), images, size, outcome["suggestion"].text());
}

} // namespace

Expectation::Expectation(Host host, const ExpectOptions& options, const pipeline::Setup& setup)
    : file_(options.expect.filename().string()) {
    if (!options.expect.empty() && setup.decision.segments())
        throw InputError("task.expect holds numbers, but the model gives a mask\n"
                         "give the masks that you expect as data.masks, and look at their Dice");
    if (!options.expect.empty())
        tolerance_ = options.expect_tolerance.value_or(expected_.emplace(options.expect, setup).usual_tolerance());
    else if (options.expect_tolerance) host.warn("task.expect_tolerance is not used without task.expect\nleave it out");
}

void Expectation::compare(Host host, Run run, pipeline::Setup& setup) const {
    if (!expected_) return;
    std::map<std::size_t, std::vector<double>> ours;
    std::size_t mismatched = 0;
    double largest = 0;
    for (const auto& [image, theirs] : expected_->rows()) {
        const Value record = run.find(pipeline::image_key(image));
        if (!record.has("outputs")) continue;
        const double gap =
            difference(ours[image] = expected_->as_row(record["outputs"].as<std::vector<float>>()), theirs);
        largest = std::max(largest, gap);
        mismatched += gap > tolerance_ ? 1 : 0;
    }
    const bool whole = run.get()->shards == 1;
    if (ours.empty()) {
        if (whole) host.warn(fmt::format("none of the images in {} was assessed, so nothing was compared", file_));
        return;
    }

    Value outcome = Value::table({{"file", file_},
                                  {"compared", expected_->form()},
                                  {"images", ours.size()},
                                  {"matches", mismatched == 0},
                                  {"mismatched", mismatched},
                                  {"max_difference", largest},
                                  {"tolerance", tolerance_},
                                  {"unpaired_images", setup.data.items().size() - ours.size()},
                                  {"unpaired_rows", expected_->unpaired_rows()}});
    if (mismatched > 0) outcome.set("suggestion", likely_cause(host, setup, *expected_, ours, tolerance_));
    if (outcome == outcome_of(run)) return;
    const std::string keys = whole ? prefix : fmt::format("{}{}/", shard_prefix, run.get()->shard);
    run.append(fmt::format("{}{:06}", keys, outcomes(run, keys).size()),
               whole ? outcome : Value::table({{"shard", run.get()->shard}, {"outcome", outcome}}));
}

void add_outcome(Run run, Summary& summary) {
    const Value outcome = outcome_of(run);
    if (outcome.is_null()) return;
    const std::string words = in_words(outcome);
    summary.figures.set("expect", outcome);
    summary.table.caption += (summary.table.caption.empty() ? "" : "\n") + words.substr(0, words.find('\n'));
    summary.blocks.insert(summary.blocks.begin() + (summary.blocks.empty() ? 0 : 1),
                          blocks::Text{words, outcome["matches"].as<bool>() ? "note" : "warning"});
}

} // namespace fovea::expectation
