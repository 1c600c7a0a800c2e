// The first part of a decision: how a model's outputs are read.
#pragma once

#include "imaging/segmentation/mask.hpp"

#include <fovea/model_info.hpp>

#include <memory>
#include <span>

namespace fovea::decision {

using Names = std::vector<std::string>;
using Numbers = std::vector<double>;
using Outputs = std::span<const float>;

/// The [decision] table: how a deployed model's outputs become its answer.
struct Options {
    Names healthy;
    std::map<std::string, Names> groups;
    std::optional<double> threshold;
    std::string select;
    Numbers cuts;
    std::optional<double> min_dice = {};
    std::map<std::string, Names> mask_values = {};
    std::optional<double> max_change = {};

    static void declare(Params<Options>& params);
    bool says_more_than_healthy() const {
        return !groups.empty() || threshold || !select.empty() || !cuts.empty() || min_dice || !mask_values.empty() ||
               max_change;
    }
};

/// As it stands, one output for each class, under one softmax. The other forms override what differs.
struct Form {
    explicit Form(const ModelInfo& model);
    virtual ~Form() = default;

    /// One for each class.
    virtual Numbers logits(Outputs outputs) const;
    /// The same, where a class has no output of its own and so no probability in `logits`.
    virtual Numbers logits_for_probabilities(Outputs outputs) const { return logits(outputs); }
    /// These take the logits of all classes, or of all groups.
    virtual Numbers probabilities(Numbers logits) const;
    virtual Numbers log_odds(Numbers logits) const;
    /// Of an ordered form: what the cuts apply to.
    virtual Numbers levels(Outputs outputs) const { return {score(outputs)}; }
    /// A weight for each of so many outputs, such that their sum rises as the model leans to the class.
    virtual std::vector<float> output_weights(std::size_t chosen, std::size_t outputs) const;
    /// What a record keeps of the outputs.
    virtual std::vector<float> kept(Outputs outputs) const { return {outputs.begin(), outputs.end()}; }
    /// Empty unless the form has `structures`.
    virtual imaging::Mask mask(Outputs /*outputs*/) const { return {}; }

    /// One logit for each of `count` groups, from those of their classes.
    Numbers merged(const Numbers& logits, const std::vector<int>& group_of_class, std::size_t count) const;
    Numbers sigmoid_logits(Outputs outputs) const;
    double score(Outputs outputs) const { return outputs[selected.value_or(0)]; }

    Names classes;
    Names structures; ///< that a mask marks, in place of classes
    Names sigmoids;   ///< of the outputs, where each of several has a sigmoid of its own
    Names negatives;  ///< further labels of the first of two classes
    std::optional<std::size_t> selected;
    double mask_cut = 0; ///< the logit above which a pixel is marked
    bool scores;
    bool gives_probabilities;
    bool ordered;
    bool multi_label = false;
    bool two_sided = false;  ///< one output parts two classes
    bool none_class = false; ///< the last class stands for no output, and has the logit 0
    bool open = false;       ///< the classes are just healthy and diseased, so any other label is diseased
};

/// Throws an InputError if the options do not suit the model.
std::shared_ptr<const Form> form_of(const Options& options, const ModelInfo& model);

/// "0", "1", ...: what outputs are called if nobody names them.
Names indices(std::size_t count);

/// The place of a class that `decision.KEY` names. Throws an InputError if there is none.
std::size_t class_named(const Names& classes, const std::string& name, const char* key);

} // namespace fovea::decision
