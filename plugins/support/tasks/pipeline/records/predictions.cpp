#include "tasks/pipeline/records/predictions.hpp"

#include <algorithm>

namespace fovea::pipeline {

Predictions::Predictions(Run run, const DecisionOptions& options, Rejected rejected)
    : run_(run), recorded_(
                     run, [this](const ImageRecord& record) { records_.push_back(record); }, rejected),
      decision_(recorded_.decision(options)) {}

std::string Predictions::predicted(std::size_t image) const {
    return decision_.answers().empty() ? "" : decision_.answers()[decision_.answer(outputs(image))];
}

std::vector<std::string> Predictions::output_columns() const {
    if (decision_.scores()) return {"score"};
    std::vector<std::string> columns;
    for (const char* prefix : {"logit_", "p_"})
        for (const std::string& name : decision_.sigmoids().empty() ? decision_.classes() : decision_.sigmoids())
            columns.push_back(prefix + name);
    return columns;
}

std::vector<double> Predictions::output_cells(std::size_t image) const {
    if (decision_.scores()) return {decision_.score(outputs(image))};
    std::vector<double> logits = decision_.logits(outputs(image));
    std::vector<double> probabilities = decision_.class_probabilities(outputs(image));
    if (!decision_.sigmoids().empty()) {
        logits = probabilities = decision_.sigmoid_logits(outputs(image));
        std::ranges::transform(logits, probabilities.begin(), calibration::logistic);
    }
    logits.insert(logits.end(), probabilities.begin(), probabilities.end());
    return logits;
}

void Predictions::write_images_csv(std::vector<Column> further) const {
    if (recorded_.checked())
        further.insert(further.begin(), {"gradable", [&](std::size_t image) { return gradable(image) ? 1 : 0; }});
    const bool has_reasons = recorded_.checked() || !std::ranges::none_of(records_, [](const ImageRecord& record) {
                                 return record.grading.reason.has_value();
                             });
    if (has_reasons && std::ranges::count(further, "reason", &Column::name) == 0)
        further.push_back({"reason", [&](std::size_t image) { return records_[image].grading.reason; }});

    std::vector<std::string> header = output_columns();
    header.insert(header.begin(), {"image", "label", "predicted"});
    const std::optional<Fitted>& calibrator = recorded_.calibrator();
    if (calibrator && !decision_.scores()) header.emplace_back("log_odds");
    if (calibrator) header.insert(header.end(), {"probability", "outside_support"});
    for (const Column& column : further) header.push_back(column.name);
    recorded_.add_origin_columns(header);
    files::CsvWriter csv(header);
    for (std::size_t i = 0; i < items().size(); ++i) {
        std::vector<Value> row{items()[i].name, items()[i].label, predicted(i)};
        const std::vector<double> cells = output_cells(i);
        row.insert(row.end(), cells.begin(), cells.end());
        if (calibrator) {
            const double score = decision_.disease_score(outputs(i));
            if (!decision_.scores()) row.emplace_back(score);
            row.insert(row.end(), {probability(i), calibrator->supports(score) ? 0.0 : 1.0});
        }
        for (const Column& column : further) row.push_back(column.cell(i));
        recorded_.add_origin(row, i);
        csv.row(row);
    }
    run_.write("images.csv", csv.text());
}

} // namespace fovea::pipeline
