// A table of answers as answers.csv, and with the model's outputs as images.csv.
#include "tasks/results/recorded_answers.hpp"

#include <fmt/ranges.h>

namespace fovea::results {
namespace {

std::vector<std::string> output_columns(const pipeline::Decision& decision) {
    if (decision.scores()) return {"score"};
    if (decision.segments()) return {};
    std::vector<std::string> columns;
    for (const char* prefix : {"logit_", "p_"})
        for (const std::string& name : decision.sigmoids().empty() ? decision.classes() : decision.sigmoids())
            columns.push_back(prefix + name);
    return columns;
}

std::vector<double> output_cells(const pipeline::Decision& decision, const Answer& answer) {
    if (decision.scores()) return {answer.score};
    if (decision.segments()) return {};
    std::vector<double> logits = decision.logits(answer.outputs);
    std::vector<double> probabilities = decision.class_probabilities(answer.outputs);
    if (!decision.sigmoids().empty()) {
        logits = probabilities = decision.sigmoid_logits(answer.outputs);
        std::ranges::transform(logits, probabilities.begin(), calibration::logistic);
    }
    logits.insert(logits.end(), probabilities.begin(), probabilities.end());
    return logits;
}

/// `dice` and `area`; for several structures, those of each; and the saved files.
std::vector<RecordedAnswers::Column> mask_columns(const std::vector<std::string>& structures) {
    using pipeline::Segmentation;
    if (structures.empty()) return {};
    std::vector<RecordedAnswers::Column> columns{{"dice", &Answer::dice}};
    const auto add = [&](const std::string& name, std::vector<double> Segmentation::* list, std::size_t i) {
        columns.push_back({name, [list, i](const Answer& answer) {
                               const std::vector<double>& values = answer.segmentation.*list;
                               return values.empty() ? undefined : values.at(i);
                           }});
    };
    const bool several = structures.size() > 1;
    for (std::size_t i = 0; several && i < structures.size(); ++i)
        add("dice_" + structures[i], &Segmentation::dices, i);
    for (std::size_t i = 0; i < structures.size(); ++i)
        add(several ? "area_" + structures[i] : "area", &Segmentation::areas, i);
    columns.push_back(
        {"mask", [](const Answer& answer) { return fmt::to_string(fmt::join(answer.segmentation.files, ";")); }});
    return columns;
}

} // namespace

void RecordedAnswers::write_answers_csv() const {
    std::vector<std::string> header{"image", "label", "status", "predicted", "reason"};
    recorded.add_origin_columns(header);
    files::CsvWriter csv(header);
    for (const Answer& answer : table.answers) {
        const bool open = std::ranges::count(answer.findings, Verdict::undecided, &Finding::verdict) > 0;
        std::vector<Value> row{answer.item.name, answer.item.label,
                               open ? "undecided" : names_of(answer.status).at(static_cast<std::size_t>(answer.status)),
                               answer.status == Status::answered ? predicted(answer) : "", answer.reason};
        recorded.add_origin(row, answer.item);
        csv.row(row);
    }
    run_.write("answers.csv", csv.text());
}

void RecordedAnswers::write_images_csv(std::vector<Column> further) const {
    const Rows listed = assessed();
    const bool has_reasons =
        recorded.checked() || listed.count([](const Row& row) { return row.of->reason.has_value(); }) > 0;
    if (has_reasons && std::ranges::count(further, "reason", &Column::name) == 0)
        further.push_back({"reason", &Answer::reason});
    if (recorded.checked())
        further.insert(further.begin(),
                       {"gradable", [](const Answer& answer) { return answer.status == Status::answered ? 1 : 0; }});
    if (const auto& calibrator = recorded.calibrator()) {
        const auto score = [this](const Answer& answer) { return decision_.disease_score(answer.outputs); };
        const auto outside = [&calibrator, score](const Answer& answer) {
            return calibrator->supports(score(answer)) ? 0 : 1;
        };
        further.insert(further.begin(), {{"probability", &Answer::probability}, {"outside_support", outside}});
        if (!decision_.scores()) further.insert(further.begin(), {"log_odds", score});
    }
    const std::vector<Column> of_masks = mask_columns(decision_.structures());
    further.insert(further.begin(), of_masks.begin(), of_masks.end());

    std::vector<std::string> header = output_columns(decision_);
    header.insert(header.begin(), {"image", "label", "predicted"});
    std::ranges::transform(further, std::back_inserter(header), &Column::name);
    recorded.add_origin_columns(header);
    files::CsvWriter csv(header);
    for (const Row& each : listed) {
        std::vector<Value> row{each.item().name, each.item().label, predicted(*each.of)};
        std::ranges::copy(output_cells(decision_, *each.of), std::back_inserter(row));
        for (const Column& column : further) row.push_back(column.cell(*each.of));
        recorded.add_origin(row, each.item());
        csv.row(row);
    }
    run_.write("images.csv", csv.text());
}

} // namespace fovea::results
