#include "torch/learning/spreading.hpp"

#include "torch/networks/network_model.hpp"

#include <cmath>
#include <numbers>

namespace fovea::learning {

at::Tensor spreading(int pixels, int cells, double sigma) {
    std::vector<float> shares;
    const double reach = std::numbers::sqrt2 * std::max(sigma, 1e-6);
    for (int pixel = 0; pixel < pixels; ++pixel)
        for (int cell = 0; cell < cells; ++cell) {
            const double start = cell - (pixel + 0.5) * cells / pixels;
            shares.push_back(static_cast<float>(std::erf((start + 1) / reach) - std::erf(start / reach)));
        }
    const at::Tensor matrix = networks::borrow(shares.data(), {pixels, cells});
    return matrix.div(matrix.sum(1, true));
}

Spreading::Spreading(Extent grid, Extent map, double sigma)
    : down_(spreading(map.height, grid.height, sigma)), across_(spreading(map.width, grid.width, sigma).t()) {}

void Spreading::operator()(const at::Tensor& cells, std::span<float> map) const {
    networks::borrow(map.data(), {down_.size(0), across_.size(1)})
        .copy_(down_.mm(cells.view({down_.size(1), -1})).mm(across_));
}

} // namespace fovea::learning
