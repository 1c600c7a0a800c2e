// What colour and sharpness alone say of a photograph. Where the diseased eyes came from another camera, that is
// enough for a high AUC, so a detector must do better to have shown anything.
#pragma once

#include <fovea/host.hpp>
#include <fovea/image.hpp>
#include <fovea/record.hpp>

namespace fovea::pipeline {

/// It stands beside a detector's weights.
inline constexpr const char* colour_baseline_file = "colour-baseline.json";

/// Seven numbers: each channel's mean, each channel's deviation, and the log of the variance of the Laplacian.
std::vector<double> colours_of(ConstImage image);

/// The Mahalanobis distance of `colours_of` from that of the healthy eyes which a detector learned from.
struct ColourBaseline {
    int format = 1;
    std::vector<double> mean = {};
    std::vector<double> whitening = {}; ///< row by row; it gives those eyes a covariance of 1

    static ColourBaseline fit(const std::vector<std::vector<double>>& healthy);
    /// Nothing if the model's folder has none.
    static std::optional<ColourBaseline> of_model(Host host, const Instance& model);

    double distance(const std::vector<double>& colours) const;

    FOVEA_RECORD(ColourBaseline, format, mean, whitening)
};

} // namespace fovea::pipeline
