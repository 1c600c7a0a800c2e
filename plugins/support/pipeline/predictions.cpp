#include "pipeline/predictions.hpp"

#include "pipeline/ledger.hpp"
#include "pipeline/reader.hpp"

#include <algorithm>

namespace fovea::pipeline {

void predict_images(Host host, Run run, Setup& setup, std::size_t batch_size, const Annotate& annotate) {
    Predictor& predictor = setup.predictor;
    Ledger ledger(host, run, setup);
    Reader reader(host, setup.data, ledger.pending(), predictor.fit(), batch_size);
    while (!reader.done()) {
        host.throw_if_cancelled();
        std::vector<Loaded> batch;
        while (!reader.done() && batch.size() < batch_size) {
            Loaded image = reader.next();
            if (image.skipped.empty()) batch.push_back(std::move(image));
            else ledger.skip(image);
        }
        if (batch.empty()) break;
        predictor.forward(batch.size(), [&](std::size_t i, Image out) {
            std::ranges::copy(batch[i].picture.view().values(), out.data);
        });
        for (std::size_t i = 0; i < batch.size(); ++i) {
            predictor.warn_if_stretched(batch[i].original);
            const std::span<const float> outputs = predictor.outputs(i, setup.data.items()[batch[i].index].name);
            if (!setup.decision.scores()) setup.decision.logits(outputs); // refuses them now, not after the last image
            Value probability;
            if (setup.calibrator)
                probability = calibration::probabilities(host, *setup.calibrator,
                                                         std::vector{setup.decision.disease_score(outputs)})
                                  .front();
            ledger.finish(batch[i], Value::table({{"outputs", std::vector(outputs.begin(), outputs.end())},
                                                  {"probability", probability},
                                                  {"forward_passes", 1},
                                                  {"model_seconds", predictor.seconds_per_image()}})
                                        .update(annotate ? annotate(batch[i], i) : Value()));
        }
    }
}

Predictions::Predictions(Run run, const DecisionOptions& options)
    : run_(run), recorded_(run,
                           [this](const Value& record) {
                               outputs_.push_back(record["outputs"].as<std::vector<float>>());
                               indices_.push_back(record["index"].as<std::size_t>());
                               probabilities_.push_back(record["probability"].number());
                           }),
      model_(recorded_.model()), decision_(recorded_.decision(options)),
      multi_label_(!options.select.empty() && model_.outputs > 1) {}

std::string Predictions::predicted(std::size_t image) const {
    return decision_.answers().empty() ? "" : decision_.answers()[decision_.answer(outputs(image))];
}

std::vector<std::string> Predictions::output_columns() const {
    if (decision_.scores()) return {"score"};
    std::vector<std::string> columns;
    for (const char* prefix : {"logit_", "p_"})
        for (const std::string& name : multi_label_ && !model_.classes.empty() ? model_.classes : decision_.classes())
            columns.push_back(prefix + name);
    return columns;
}

std::vector<double> Predictions::output_cells(std::size_t image) const {
    if (decision_.scores()) return {decision_.score(outputs(image))};
    std::vector<double> logits = decision_.logits(outputs(image));
    std::vector<double> probabilities = decision_.class_probabilities(outputs(image));
    if (multi_label_ && !model_.classes.empty()) {
        // Each output of a multi-label model is a two-class model of its own.
        const Decision each({}, {.outputs = 1, .output = model_.output.empty() ? "logits" : model_.output});
        logits = probabilities = {};
        for (const float& output : outputs(image)) {
            logits.push_back(each.logits({&output, 1}).back());
            probabilities.push_back(each.class_probabilities({&output, 1}).back());
        }
    }
    logits.insert(logits.end(), probabilities.begin(), probabilities.end());
    return logits;
}

void Predictions::write_images_csv() const {
    std::vector<std::string> header = output_columns();
    header.insert(header.begin(), {"image", "label", "predicted"});
    const std::optional<Fitted>& calibrator = recorded_.calibrator();
    if (calibrator && !decision_.scores()) header.emplace_back("log_odds");
    if (calibrator) header.insert(header.end(), {"probability", "outside_support"});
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
        recorded_.add_origin(row, i);
        csv.row(row);
    }
    run_.write("images.csv", csv.text());
}

} // namespace fovea::pipeline
