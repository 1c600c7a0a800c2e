#pragma once

#include "imaging/fit.hpp"
#include "tasks/pipeline/repeatability.hpp"

#include <fovea/model.hpp>
#include <fovea/perturbation.hpp>

namespace fovea::pipeline {

/// The arithmetic of every answer.
inline constexpr const char* float32 = "float32";

/// How the model says that photographs are fitted to it. Its own preprocessing, if it has any, is left to the caller.
imaging::Fit fit_of(const ModelInfo& model);

/// A model with what belongs to it: how a photograph is fitted to it, its filters, and the room for a batch.
class Predictor {
public:
    Predictor(Host host, const Value& table);

    const Model& model() const { return model_; }
    const ModelInfo& info() const { return model_.info(); }
    const imaging::Fit& fit() const { return fit_; }

    /// Runs `count` images through the filters and the model. `fill(i, image)` writes each, on the host's threads.
    /// The outputs, image by image, are valid until the next call. Throws an InputError if the model proves random.
    /// One whose outputs depend on the batch gets one image at a time.
    std::span<const float> forward(std::size_t count, const std::function<void(std::size_t, Image)>& fill);
    /// The same in one of the model's coarse arithmetics, and without maps.
    void estimate(const std::string& arithmetic, std::size_t count,
                  const std::function<void(std::size_t, Image)>& fill);
    /// What searches should explore in: that of model.arithmetic, or else the quickest on this machine.
    const std::string& arithmetic() const { return arithmetic_; }
    bool offers(const std::string& arithmetic) const;

    /// The outputs of one image of the last batch. If they are no valid answer, throws an error that names `image`.
    std::span<const float> outputs(std::size_t index, const std::string& image) const;
    /// What the model saw at one place of the last batch.
    ConstImage image(std::size_t index) const {
        return {images_.data() + index * 3 * fit_.size.area(), fit_.size.height, fit_.size.width};
    }
    const Repeatability& repeatability() const { return repeatability_; }
    /// For a task that gives `model()` batches of its own: throws an InputError if its outputs depend on them. Call
    /// it after a `forward`.
    void refuse_batch_dependence();

    /// From now on `forward` also keeps the model's maps, which it must have.
    void keep_maps() { keeps_maps_ = true; }
    /// The map of one image of the last batch.
    std::span<const float> map(std::size_t index) const {
        return std::span(maps_).subspan(index * fit_.size.area(), fit_.size.area());
    }
    /// The model's reason for one image of the last batch. It must have reasons.
    std::string reason(std::size_t index) const { return model_.reason(image(index)); }
    /// Applies the model's filters, as `forward` does. Many threads may call it at once.
    void filter(Image image) const;

    /// What the last batch spent inside the model, for each of its images.
    double seconds_per_image() const { return seconds_per_image_; }

    /// "resnet (ResNet-18), 224x224, stretch, bilinear".
    std::string description() const;

private:
    std::string choose_arithmetic() const;
    Batch make_batch(std::size_t count, const std::function<void(std::size_t, Image)>& fill);
    /// Fills the outputs and the maps. False if that shows them to depend on the batch.
    bool answer(ConstBatch batch);

    Host host_;
    Model model_;
    imaging::Fit fit_;
    std::string arithmetic_ = choose_arithmetic();
    std::vector<Perturbation> filters_;
    std::vector<float> images_;
    std::vector<float> outputs_;
    std::vector<float> maps_;
    bool keeps_maps_ = false;
    Repeatability repeatability_{model_};
    bool one_at_a_time_ = false;
    bool gave_batch_ = false; ///< outputs for several images at once have been handed out
    double seconds_per_image_ = 0;
};

} // namespace fovea::pipeline
