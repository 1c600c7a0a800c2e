#include "report.hpp"

#include "curves.hpp"
#include "held_out_results.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/cautions.hpp"
#include "tasks/pipeline/records/image_records.hpp"

#include <fmt/format.h>

namespace fovea::train {
namespace {

using pipeline::counted;

/// Each image with its part, and the model's answer where it was asked.
class Outcome {
public:
    Outcome(Run run, const pipeline::ImageRecords& recorded, const recipe::Options& options)
        : recorded_(&recorded), options_(&options), parts_(run.find("split").as<std::vector<std::string>>()),
          answers_(parts_.size()) {
        const Value result = run.find("result");
        std::map<std::string, std::size_t> taken;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (!result.has(parts_[i])) continue;
            const Value& answer = result[parts_[i]].at(taken[parts_[i]]++);
            answers_[i] = answer.is_list() ? answer.as<Answer>() : Answer{answer.number()};
        }
    }

    bool detector() const { return recorded_->details()["detector"].as<bool>(); }
    bool learned(std::size_t image) const {
        return parts_[image] == "train" && (!detector() || options_->is_healthy(label(image)));
    }

    std::size_t count_learned() const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < parts_.size(); ++i) count += learned(i) ? 1 : 0;
        return count;
    }

    const std::vector<std::string>& classes() const { return classes_; }

    /// The images of a part that the model was asked about.
    HeldOutResults results(const std::string& part) const {
        const std::vector<int> patients = recorded_->groups();
        HeldOutResults results(detector());
        for (std::size_t i = 0; i < parts_.size(); ++i)
            if (parts_[i] == part && !answers_[i].empty())
                results.add(truth(i), answers_[i], recorded_->items()[i].source,
                            patients.empty() ? static_cast<int>(i) : patients[i]);
        return results;
    }

    /// Over the held-out images that the model was asked about.
    pipeline::AnswerVariety variety() const {
        pipeline::AnswerVariety variety;
        for (std::size_t i = 0; i < parts_.size(); ++i)
            if (!answers_[i].empty())
                variety.add(std::to_string(truth(i)),
                            detector() ? fmt::to_string(answer(i).number()) : answer(i).text());
        return variety;
    }

    blocks::Table split_table() const {
        std::map<std::pair<std::string, std::string>, std::map<std::string, int>> counts;
        for (std::size_t i = 0; i < parts_.size(); ++i) ++counts[{label(i), recorded_->items()[i].source}][parts_[i]];
        blocks::Table table{
            .columns = {{"Label"}, {"Source"}, {"Train", "integer"}, {"Validation", "integer"}, {"Test", "integer"}},
            .caption = detector() ? "The detector learns from the healthy eyes of the train part alone." : ""};
        for (auto& [stratum, row] : counts)
            table.rows.push_back({stratum.first, stratum.second, row["train"], row["validation"], row["test"]});
        return table;
    }

    std::string images_csv() const {
        std::vector<std::string> header{"image", "label", "part", "trained_on", detector() ? "score" : "predicted"};
        recorded_->add_origin_columns(header);
        files::CsvWriter csv(header);
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            std::vector<Value> row{recorded_->items()[i].name, label(i), parts_[i], learned(i) ? 1 : 0, answer(i)};
            recorded_->add_origin(row, i);
            csv.row(row);
        }
        return csv.text();
    }

private:
    const std::string& label(std::size_t image) const { return recorded_->items()[image].label; }
    int truth(std::size_t image) const {
        if (detector()) return options_->is_healthy(label(image)) ? 0 : 1;
        return static_cast<int>(*pipeline::find_name(classes_, label(image)));
    }
    Value answer(std::size_t image) const {
        if (answers_[image].empty()) return {};
        return detector() ? Value(answers_[image].front()) : Value(classes_.at(predicted(answers_[image])));
    }

    const pipeline::ImageRecords* recorded_;
    const recipe::Options* options_;
    std::vector<std::string> parts_;
    std::vector<Answer> answers_; ///< empty where none was asked for
    std::vector<std::string> classes_ = recorded_->details()["classes"].as<std::vector<std::string>>();
};

/// Returns the confusion matrices.
std::vector<Value> add_figures(Summary& summary, const Outcome& outcome, std::uint64_t seed, std::string& finding) {
    std::vector<Value> matrices;
    summary.table.columns = {{"part"}, {"images", "integer"}};
    for (const std::string part : {"validation", "test"}) {
        const HeldOutResults results = outcome.results(part);
        const metrics::Estimates estimates = results.estimates(part, seed);
        if (estimates.images == 0) continue;
        summary.figures.set(part, Value(estimates).set("sources", results.figures()["sources"]));
        std::vector<Value>& row = summary.table.rows.emplace_back(std::vector<Value>{part, estimates.images});
        for (const auto& [key, estimate] : estimates.figures) {
            if (row.size() == summary.table.columns.size())
                summary.table.columns.push_back({figure_name(key), figure_format(key)});
            row.emplace_back(estimate);
        }
        constexpr std::size_t most_classes = 12;
        if (!outcome.detector() && outcome.classes().size() <= most_classes)
            matrices.emplace_back(results.confusion("The " + part + " part", outcome.classes()));

        const auto& [key, estimate] = estimates.figures.front();
        if (std::isnan(estimate.value)) continue;
        finding += fmt::format(" On the {} part ({}) its {} is {}", part, counted(estimates.images, "image"),
                               figure_name(key), figure_text(key, estimate.value));
        finding += std::isnan(estimate.low) ? "."
                                            : fmt::format(" (95% interval: {} to {}).", figure_text(key, estimate.low),
                                                          figure_text(key, estimate.high));
    }
    summary.table.rows.insert(summary.table.rows.begin(), {"trained on", outcome.count_learned()})
        ->resize(summary.table.columns.size());
    return matrices;
}

std::string how_chosen(const recipe::Options& options, const Value& kept_epoch) {
    if (!options.patience) return "The model is that of the last epoch; no figure here chose it.";
    return fmt::format(
        "The model is that of the best epoch{}. The validation part chose it, so its figures flatter the "
        "model; evaluate it on the test part.",
        kept_epoch.is_null() ? "" : fmt::format(", number {}", kept_epoch.number()));
}

} // namespace

Summary report(Run run, const recipe::Options& options) {
    const pipeline::ImageRecords recorded(run, [](const pipeline::ImageRecord&) {});
    const Outcome outcome(run, recorded, options);
    const Value result = run.find("result");
    Value epochs = Value::list();
    run.each("epoch/", [&](const Value& epoch) { epochs.push(epoch); });
    run.write("images.csv", outcome.images_csv());

    Summary summary{"Training", Value::table({{"trained_on", outcome.count_learned()},
                                              {"kept_epoch", result["kept_epoch"]},
                                              {"map_scale", result["map_scale"]}})};
    std::string finding = "The training is not finished; run the same command again to go on.";
    if (!result.is_null())
        finding = fmt::format(
            "The model, {}, learned from {} in {}.", recorded.model().about,
            counted(outcome.count_learned(), outcome.detector() ? "healthy image" : "image"),
            counted(result["kept_epoch"].value_or(recorded.details()["epochs"]).as<std::size_t>(), "epoch"));
    summary.table.caption = result.is_null() ? finding : "The model is in model/.";
    const std::vector<Value> matrices = add_figures(summary, outcome, options.seed, finding);
    summary.figures.set("epochs", epochs);
    summary.blocks.emplace_back(blocks::Text{finding, "finding"});
    if (epochs.size() > 0) {
        summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Learning curves"},
                                                     blocks::Text{how_chosen(options, result["kept_epoch"]), "note"}});
        std::ranges::copy(curves(epochs), std::back_inserter(summary.blocks));
    }
    summary.blocks.emplace_back(blocks::Heading{"Held-out images"});
    std::ranges::copy(matrices, std::back_inserter(summary.blocks));
    summary.blocks.emplace_back(summary.table);
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"The split"}, outcome.split_table()});
    outcome.variety().warn_if_none(summary);
    recorded.complete(summary);
    return summary;
}

} // namespace fovea::train
