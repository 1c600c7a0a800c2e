// Tests the labels of the data against a model's classes, before any work. Each `refuse_` throws an InputError.
#pragma once

#include "tasks/pipeline/data.hpp"
#include "tasks/pipeline/decision.hpp"
#include "tasks/pipeline/predictor.hpp"

namespace fovea::pipeline {

/// What becomes of a label such as "ungradable", which a classifier can learn as a class.
enum class Ungradable { skipped, kept };

/// Marks as skipped each image whose label means that it has no grade, unless that label is among the `named`.
void skip_ungraded(Data& data, const std::vector<std::string>& named, Ungradable ungradable);

/// Whether the labels, each with its count, are true values of the model's score: mostly numbers, and no classes.
bool measures(const Decision& decision, const DecisionOptions& options, const ModelInfo& model,
              const std::map<std::string, std::size_t>& labels);

/// Unless each label is a number.
void refuse_other_than_numbers(const Data& data);

/// Unless the decision has an answer for each label. One such as "No DR" does not pass for an unknown disease.
void refuse_unknown_labels(const Data& data, const Decision& decision);

/// If the model names no classes, and the labels are numbers that its training may have put in another order.
void refuse_open_order(const Data& data, const ModelInfo& model, const DecisionOptions& options);

/// If any label is accepted, and there are several, but `decision.healthy` names none of them.
void refuse_if_none_is_healthy(Host host, const Data& data, const Decision& decision, const DecisionOptions& options);

/// One output without a name stands for the disease, but a training that sorted the labels may have made it stand for
/// the healthy one. Where those two readings differ, this refuses if some photographs speak for the second.
void refuse_reversed_output(const Data& data, Predictor& predictor, const Decision& decision);

} // namespace fovea::pipeline
