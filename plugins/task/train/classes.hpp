// What the labels of the data mean to a model that learns from them.
#pragma once

#include "tasks/pipeline/data.hpp"
#include "tasks/recipe.hpp"

#include <fovea/trainer.hpp>

namespace fovea::train {

/// Marks as skipped each image whose label means that it has no grade, unless the model or the options name it.
void skip_ungraded(pipeline::Data& data, const Trainer& trainer, const recipe::Options& options);

/// Throws an InputError if the model cannot learn from these labels in the way that the options ask.
void check_labels(const pipeline::Data& data, const Trainer& trainer, const recipe::Options& options);

/// A classifier's classes. They are in the model's own order if they are the model's own, so that it keeps its head.
std::vector<std::string> classes_of(const pipeline::Data& data, const Trainer& trainer);

/// One for each class, from task.class_weights and the class of each training image. Empty if all count alike.
std::vector<double> class_weights(const Value& given, const std::vector<std::string>& classes,
                                  const std::vector<std::int32_t>& labels);

} // namespace fovea::train
