#include "report.hpp"

#include "metrics/estimates.hpp"
#include "metrics/ranking.hpp"
#include "pipeline/names.hpp"
#include "pipeline/recorded.hpp"

#include <fmt/format.h>

namespace fovea::train {
namespace {

using pipeline::counted;

/// Each image with its part, and the model's answer where it was asked.
class Outcome {
public:
    Outcome(Run run, const pipeline::Recorded& recorded, const Options& options)
        : recorded_(&recorded), options_(&options), parts_(run.find("split").as<std::vector<std::string>>()),
          answers_(parts_.size(), undefined) {
        const Value result = run.find("result");
        std::map<std::string, std::size_t> taken;
        for (std::size_t i = 0; i < parts_.size(); ++i)
            if (result.has(parts_[i])) answers_[i] = result[parts_[i]].at(taken[parts_[i]]++).number();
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

    /// A detector's AUC or a classifier's accuracy.
    metrics::Estimates measure(const std::string& part) const {
        const std::vector<int> patients = recorded_->groups();
        std::vector<int> groups;
        std::vector<double> scores;
        std::vector<char> marks; // diseased for a detector; answered rightly for a classifier
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (parts_[i] != part || std::isnan(answers_[i])) continue;
            groups.push_back(patients.empty() ? static_cast<int>(i) : patients[i]);
            scores.push_back(answers_[i]);
            const bool marked =
                detector() ? !options_->is_healthy(label(i)) : pipeline::same_name(answer(i).text(), label(i));
            marks.push_back(marked ? 1 : 0);
        }
        metrics::Estimates estimates{part, scores.size()};
        if (scores.empty()) return estimates;
        const metrics::Ranking ranking(scores, marks);
        estimates.resample({detector() ? "auc" : "accuracy"}, groups, options_->seed, [&](metrics::Weights weights) {
            if (detector()) return std::vector{ranking.areas(weights).auc};
            std::array<double, 2> counts{};
            for (std::size_t i = 0; i < marks.size(); ++i) counts.at(marks[i]) += metrics::weight_of(weights, i);
            return std::vector{counts[1] / (counts[0] + counts[1])};
        });
        return estimates;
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
    Value answer(std::size_t image) const {
        if (detector() || std::isnan(answers_[image])) return answers_[image];
        return recorded_->details()["classes"].at(static_cast<std::size_t>(answers_[image]));
    }

    const pipeline::Recorded* recorded_;
    const Options* options_;
    std::vector<std::string> parts_;
    std::vector<double> answers_;
};

/// A plot for each figure, since their scales differ widely.
void add_curves(std::vector<Value>& blocks, const Value& epochs, const std::string& group, const std::string& title) {
    const std::map<std::string, std::string> words{
        {"auc", "AUC"}, {"healthy_score", "median score of healthy eyes"}, {"loss", "total"}, {"kl", "KL"}};
    for (const std::string& name : epochs.at(0)[group].keys()) {
        blocks::Series series{"", epochs.size() > 30 ? "line" : "marked"};
        for (const Value& epoch : epochs.items()) {
            series.x.push_back(epoch["epoch"].number());
            series.y.push_back(epoch[group][name].number());
        }
        const std::string word = words.contains(name) ? words.at(name) : name;
        if (!std::isnan(series.y.front()))
            blocks.emplace_back(
                blocks::Plot{fmt::format("{}: {}", title, word), {"Epoch", "integer"}, {word}, {series}});
    }
}

void add_figures(Summary& summary, const Outcome& outcome, std::string& finding) {
    const std::string figure = outcome.detector() ? "AUC" : "accuracy";
    summary.table.columns = {{"part"}, {"images", "integer"}, {figure, "number"}};
    summary.table.rows.push_back({"trained on", outcome.count_learned(), {}});
    for (const char* part : {"validation", "test"}) {
        const metrics::Estimates estimates = outcome.measure(part);
        if (estimates.images == 0) continue;
        const blocks::Estimate estimate = estimates.figures.front().second;
        summary.figures.set(part, estimates);
        summary.table.rows.push_back({part, estimates.images, estimate});
        if (std::isnan(estimate.value)) continue;
        finding += fmt::format(" On the {} part ({}) its {} is {:.2f}", part, counted(estimates.images, "image"),
                               figure, estimate.value);
        finding += std::isnan(estimate.low)
                       ? "."
                       : fmt::format(" (95% interval: {:.2f} to {:.2f}).", estimate.low, estimate.high);
    }
}

} // namespace

Summary report(Run run, const Options& options) {
    const pipeline::Recorded recorded(run, [](const Value&) {});
    const Outcome outcome(run, recorded, options);
    const Value result = run.find("result");
    Value epochs = Value::list();
    run.each("epoch/", [&](const Value& epoch) { epochs.push(epoch); });
    run.write("images.csv", outcome.images_csv());

    Summary summary{"Training",
                    Value::table({{"trained_on", outcome.count_learned()}, {"map_scale", result["map_scale"]}})};
    std::string finding = summary.table.caption = "The training is not finished; run the same command again to go on.";
    if (!result.is_null()) {
        finding = fmt::format("The model, {}, learned from {} in {}.", recorded.model().about,
                              counted(outcome.count_learned(), outcome.detector() ? "healthy image" : "image"),
                              counted(recorded.details()["epochs"].as<std::size_t>(), "epoch"));
        summary.table.caption = "The model is in model/.";
    }
    add_figures(summary, outcome, finding);
    summary.figures.set("epochs", epochs);
    summary.blocks.emplace_back(blocks::Text{finding, "finding"});
    if (epochs.size() > 0) {
        summary.blocks.insert(summary.blocks.end(),
                              {blocks::Heading{"Learning curves"},
                               blocks::Text{"The model is that of the last epoch; no figure here chose it.", "note"}});
        add_curves(summary.blocks, epochs, "validation", "Validation");
        add_curves(summary.blocks, epochs, "losses", "Training loss");
    }
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"The split"}, outcome.split_table()});
    recorded.complete(summary);
    return summary;
}

} // namespace fovea::train
