#include "landmarks.hpp"

#include "torch/learning/spreading.hpp"

#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/max_pool2d.h>

// Lengths are shares of the image's side, for a field of about 45 degrees that fills it.
namespace fovea::lesion_finder {
namespace {

constexpr int search_side = 112;
constexpr double disc_to_fovea = 0.3;
constexpr double fovea_below_disc = 0.03;

at::Tensor shrunk(const at::Tensor& plane, std::int64_t side) {
    return at::adaptive_avg_pool2d(plane.unsqueeze(0), {side, side})[0];
}

template <double Sigma> at::Tensor smoothed(const at::Tensor& plane) {
    static const at::Tensor along = learning::spreading(search_side, search_side, Sigma * search_side);
    return along.mm(plane).mm(along.t());
}

template <double Sigma> at::Tensor local_mean(const at::Tensor& plane, const at::Tensor& within) {
    return smoothed<Sigma>(plane.mul(within)).div(smoothed<Sigma>(within).add(1e-4));
}

at::Tensor pixel_centres() {
    return at::linspace(0.5 / search_side, 1 - 0.5 / search_side, search_side);
}

at::Tensor bell(const at::Tensor& offsets, double sigma) {
    return offsets.div(sigma).square().mul(-0.5).exp();
}

/// The centroid of the highest values, which unlike the highest pixel moves smoothly with the image.
Place summit(const at::Tensor& plane) {
    const at::Tensor top = plane.div(plane.max().add(1e-20)).sub(0.95).relu().add(1e-12);
    const auto centre = [&](int summed) { return top.sum(summed).dot(pixel_centres()).div(top.sum()).item<double>(); };
    return {centre(1), centre(0)};
}

/// What a closing along the rows fills in.
at::Tensor upright_vessels(const at::Tensor& green) {
    const auto widened = [](const at::Tensor& planes) { return at::max_pool2d(planes, {1, 7}, 1, {0, 3}); };
    const at::Tensor fine = shrunk(green, 2L * search_side).unsqueeze(0);
    return shrunk(widened(widened(fine).neg()).neg().sub(fine)[0], search_side);
}

} // namespace

Landmarks find_landmarks(const at::Tensor& image, const at::Tensor& lit) {
    const at::Tensor field = shrunk(lit, search_side).gt(0.99).to(at::kFloat);
    const at::Tensor inner = smoothed<0.01>(field).gt(0.97).to(at::kFloat);
    const at::Tensor green = shrunk(image[1], search_side);
    const at::Tensor brightness = shrunk(image[0], search_side).add(green);
    const at::Tensor across = pixel_centres();
    const at::Tensor down = across.unsqueeze(1);

    const at::Tensor bright = local_mean<0.025>(brightness, inner).sub(local_mean<0.1>(brightness, inner)).relu();
    // Flares and shadows lie at the rim, so the powers keep both searches away from it.
    const at::Tensor disc_prior = smoothed<0.03>(field).pow(4).mul(inner).mul(bell(down.sub(0.5), 0.15));
    const Place disc = summit(bright.mul(local_mean<0.04>(upright_vessels(image[1]), inner)).mul(disc_prior));

    const at::Tensor around = local_mean<0.08>(green, inner);
    const at::Tensor dark = around.sub(local_mean<0.02>(green, inner)).div(around.add(0.05)).relu();
    const at::Tensor fovea_prior = smoothed<0.1>(field)
                                       .pow(8)
                                       .mul(bell(across.sub(disc.x).abs().sub(disc_to_fovea), 0.08))
                                       .mul(bell(down.sub(disc.y + fovea_below_disc), 0.08));
    // The constant lets the prior decide where nothing is dark.
    return {disc, summit(dark.add(0.02).mul(fovea_prior))};
}

} // namespace fovea::lesion_finder
