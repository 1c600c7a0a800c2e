#include "report.hpp"

#include "curves.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/held_out.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/one_answer.hpp"
#include "tasks/results/plots.hpp"
#include "tasks/results/tables.hpp"

namespace fovea::train {
namespace {

using pipeline::counted;
using HeldOutParts = std::map<std::string, results::AnswerTable>;

/// Each image with its part.
struct Split {
    Split(Run run, const pipeline::ImageRecords& records, const recipe::Options& options)
        : recorded(&records), parts(run.find("split").as<std::vector<std::string>>()),
          detector(records.details()["detector"].as<bool>()),
          healthy_alone(detector && run.find("takes_diseased") != true) {
        for (std::size_t i = 0; i < parts.size(); ++i)
            learned.push_back(parts[i] == "train" && (!healthy_alone || options.is_healthy(records.items()[i].label)));
    }

    blocks::Table table() const {
        std::map<std::pair<std::string, std::string>, std::map<std::string, int>> counts;
        for (std::size_t i = 0; i < parts.size(); ++i)
            ++counts[{recorded->items()[i].label, recorded->items()[i].source}][parts[i]];
        blocks::Table table{
            .columns = {{"Label"}, {"Source"}, {"Train", "integer"}, {"Validation", "integer"}, {"Test", "integer"}},
            .caption = healthy_alone ? "The detector learns from the healthy eyes of the train part alone." : ""};
        for (auto& [stratum, row] : counts)
            table.rows.push_back({stratum.first, stratum.second, row["train"], row["validation"], row["test"]});
        return table;
    }

    std::string images_csv(const HeldOutParts& held_out) const {
        std::vector<std::string> header{"image", "label", "part", "trained_on", detector ? "score" : "predicted"};
        recorded->add_origin_columns(header);
        files::CsvWriter csv(header);
        std::map<std::string, std::size_t> taken;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Item& item = recorded->items()[i];
            std::vector<Value> row{item.name, item.label, parts[i], learned[i] ? 1 : 0, {}};
            if (held_out.contains(parts[i])) {
                const auto& [question, answers] = held_out.at(parts[i]);
                const results::Answer& answer = answers.at(taken[parts[i]]++);
                row.back() = detector ? Value(answer.score) : Value(question.answers[answer.predicted]);
            }
            recorded->add_origin(row, item);
            csv.row(row);
        }
        return csv.text();
    }

    const pipeline::ImageRecords* recorded;
    std::vector<std::string> parts;
    bool detector;
    bool healthy_alone;
    std::vector<bool> learned;
};

/// Returns what the finding says of them.
std::string add_held_out(Summary& summary, const HeldOutParts& held_out, const Split& split, std::uint64_t seed) {
    constexpr std::size_t most_classes = 12;
    const results::Keys keys = results::usual_keys({"loss", "healthy_score"});
    const std::string leading = split.detector ? "auc" : "accuracy";
    results::FigureTable table({{"Part"}});
    table.add({"trained on"}, Value::table({{"images", summary.figures["trained_on"]}}));
    results::add(summary, {blocks::Heading{"Held-out images"}});
    std::string finding;
    results::Rows both;
    for (const std::string part : {"validation", "test"}) {
        if (!held_out.contains(part)) continue;
        const results::Rows rows = results::Rows::of(held_out.at(part));
        const Value figures = with_subgroups(rows, [&](const results::Rows& own) { return measure(own, keys, seed); });
        summary.figures.set(part, figures);
        table.add({part}, figures);
        if (!split.detector && rows.question.answers.size() <= most_classes)
            results::add(summary, {confusion_matrix(rows, "The " + part + " part")});
        if (!std::isnan(figures[leading].number()))
            finding += fmt::format(" On the {} part ({}) its {} is {}.", part, counted(rows.size(), "image"),
                                   results::NamedFigure(leading).words(), results::in_words(figures, leading));
        both.question = rows.question;
        both.all.insert(both.all.end(), rows.begin(), rows.end());
    }
    // Each part numbers its own patients, and a threshold is yet to be chosen, so referrals are not judged.
    both.question.healthy.clear();
    warn_of_one_answer(summary, both);
    summary.table = table.of({"images", "accuracy", "f1_weighted", "mcc", "auc", "loss"}, "", summary.table.caption);
    results::add(summary, {summary.table});
    return finding;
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
    const Split split(run, recorded, options);
    const HeldOutParts held_out = results::held_out_parts(run, options.decision.healthy);
    const Value result = run.find("result");
    const std::size_t learned = std::ranges::count(split.learned, true);
    Value epochs = Value::list();
    run.each("epoch/", [&](const Value& epoch) { epochs.push(epoch); });
    run.write("images.csv", split.images_csv(held_out));

    Summary summary{"Training", Value::table({{"trained_on", learned},
                                              {"kept_epoch", result["kept_epoch"]},
                                              {"map_scale", result["map_scale"]}})};
    std::string finding = "The training is not finished; run the same command again to go on.";
    if (!result.is_null())
        finding = fmt::format(
            "The model, {}, learned from {} in {}.", recorded.model().about,
            counted(learned, split.healthy_alone ? "healthy image" : "image"),
            counted(result["kept_epoch"].value_or(recorded.details()["epochs"]).as<std::size_t>(), "epoch"));
    summary.table.caption = result.is_null() ? finding : "The model is in model/.";
    if (epochs.size() > 0) {
        results::add(summary, {blocks::Heading{"Learning curves"},
                               blocks::Text{how_chosen(options, result["kept_epoch"]), "note"}});
        std::ranges::copy(curves(epochs), std::back_inserter(summary.blocks));
    }
    finding += add_held_out(summary, held_out, split, options.seed);
    summary.blocks.insert(summary.blocks.begin(), blocks::Text{finding, "finding"});
    summary.figures.set("epochs", epochs);
    results::add(summary, {blocks::Heading{"The split"}, split.table()});
    recorded.complete(summary);
    return summary;
}

} // namespace fovea::train
