// A model's outputs must depend on its own image alone: neither on chance, nor on the rest of the batch.
#pragma once

#include <fovea/model.hpp>

namespace fovea::pipeline {

/// Repeats that all agree, after which a call that goes astray once in fifty has been missed with a chance of 0.2%.
inline constexpr int enough_repeats = 300;

/// Tests a model as it works, by giving it images again. That takes a quarter of a second and a fiftieth of the
/// model's time, and ends after `enough_repeats`.
class Repeatability {
public:
    explicit Repeatability(const Model& model) : fixed_graph_(!model.arithmetics().empty()) {}

    /// A model that can be put into another arithmetic is a fixed function of one image, and is spared the repeats.
    bool fixed_graph() const { return fixed_graph_; }

    /// Looks at a batch that the model has just answered in `seconds`. Throws an InputError if the model is random.
    /// False if it finds that the outputs depend on the batch.
    bool check(const Model& model, ConstBatch batch, std::span<const float> outputs, double seconds);

    /// Whether the outputs for an image change with the image beside it. Both batches have one size, so they round
    /// alike, and even a slight dependence shows.
    bool depends_on_neighbour(const Model& model, ConstImage image);

    /// Whether two rows differ by no more than rounding does, even in 16 bits: between like calls, or between
    /// batches of different sizes.
    bool same_call_agrees(std::span<const float> first, std::span<const float> second) const;
    bool other_batch_agrees(std::span<const float> first, std::span<const float> second) const;

private:
    /// Asks again, and throws an InputError unless that gives `outputs`.
    void repeat(const Model& model, ConstBatch batch, std::span<const float> outputs);

    bool fixed_graph_;
    double largest_ = 0; ///< of the outputs so far
    double unit_ = 0;    ///< what the tolerances are shares of
    double noise_ = 0;   ///< the greatest difference between like calls so far
    double seconds_left_ = 0.25;
    int repeats_ = 0;
    bool met_batch_ = false;
};

[[noreturn]] void refuse_random(const Model& model);

} // namespace fovea::pipeline
