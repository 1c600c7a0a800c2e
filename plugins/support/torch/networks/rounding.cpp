#include "torch/networks/rounding.hpp"

#include "numerics/vectorised.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace fovea::networks {
namespace {

constexpr float least_step = 1e-30F;

/// Returns the step. With `offset` null, the levels start at 0.
FOVEA_VECTORISED float round_unsigned(const float* __restrict values, std::int64_t count,
                                      std::uint8_t* __restrict levels, float* offset) {
    float low = values[0];
    float high = values[0];
#pragma omp simd reduction(min : low) reduction(max : high)
    for (std::int64_t i = 0; i < count; ++i) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    if (offset == nullptr) low = 0;
    else *offset = low;
    const float step = std::max((high - low) / 255, least_step);
    const float scale = 1 / step;
    // Adding 2^23 leaves the nearest whole number in the lowest bits.
    for (std::int64_t i = 0; i < count; ++i)
        levels[i] = static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>((values[i] - low) * scale + 0x1p23F));
    return step;
}

/// A fundus is mostly smooth, so what matters of a kernel is its sum: each tap takes on the error of the one before.
FOVEA_VECTORISED float round_signed(const float* __restrict weights, std::int64_t count, std::int64_t taps,
                                    std::int8_t* __restrict levels) {
    float largest = 0;
#pragma omp simd reduction(max : largest)
    for (std::int64_t i = 0; i < count; ++i) largest = std::abs(weights[i]) > largest ? std::abs(weights[i]) : largest;
    const float step = std::max(largest / 127, least_step);
    const float scale = 1 / step;
    std::vector<float> owed(count / taps);
    for (std::int64_t tap = 0; tap < taps; ++tap)
        for (std::int64_t input = 0; input < std::ssize(owed); ++input) {
            const float wanted = owed[input] + weights[input * taps + tap] * scale;
            const int level = std::clamp(static_cast<int>(wanted + 256.5F) - 256, -127, 127);
            levels[input * taps + tap] = static_cast<std::int8_t>(level);
            owed[input] = wanted - static_cast<float>(level);
        }
    return step;
}

struct Columns {
    std::int64_t count;
    const float* steps;
    const float* sums;
    const float* bias;
};

FOVEA_VECTORISED void restore_row(float* __restrict row, float step, float offset, Columns columns,
                                  const float* shortcut) {
    for (std::int64_t i = 0; i < columns.count; ++i)
        row[i] = row[i] * step * columns.steps[i] + offset * columns.sums[i] + columns.bias[i];
    if (shortcut == nullptr) return;
    for (std::int64_t i = 0; i < columns.count; ++i) row[i] += shortcut[i];
}

} // namespace

Rounded rounded_weights(const at::Tensor& weight) {
    const at::Tensor dense = weight.contiguous();
    const std::int64_t count = dense.numel() / dense.size(0);
    Rounded rounded{at::empty(dense.sizes(), at::kChar), at::empty({dense.size(0)}, at::kFloat)};
    for (std::int64_t row = 0; row < dense.size(0); ++row)
        rounded.step.data_ptr<float>()[row] =
            round_signed(dense.const_data_ptr<float>() + row * count, count, count / dense.size(1),
                         rounded.levels.data_ptr<std::int8_t>() + row * count);
    return rounded;
}

Rounded rounded_whole(const at::Tensor& x) {
    Rounded rounded{at::empty_like(x, at::kByte), at::empty({1}, at::kFloat)};
    *rounded.step.data_ptr<float>() =
        round_unsigned(x.const_data_ptr<float>(), x.numel(), rounded.levels.data_ptr<std::uint8_t>(), nullptr);
    return rounded;
}

Rounded rounded_rows(const at::Tensor& x) {
    const std::int64_t rows = x.size(0);
    const std::int64_t count = x.size(1);
    Rounded rounded{at::empty(x.sizes(), at::kByte), at::empty({rows}, at::kFloat), at::empty({rows}, at::kFloat)};
    const auto* values = x.const_data_ptr<float>();
    auto* levels = rounded.levels.data_ptr<std::uint8_t>();
    auto* steps = rounded.step.data_ptr<float>();
    auto* offsets = rounded.offset.data_ptr<float>();
    for (std::int64_t row = 0; row < rows; ++row)
        steps[row] = round_unsigned(values + row * count, count, levels + row * count, offsets + row);
    return rounded;
}

void restore(const at::Tensor& product, const Rounded& rows, const at::Tensor& steps, const at::Tensor& sums,
             const at::Tensor& bias, const at::Tensor& shortcut) {
    const auto values = [](const at::Tensor& tensor) { return tensor.const_data_ptr<float>(); };
    const Columns columns{product.size(1), values(steps), values(sums), values(bias)};
    const at::Tensor added = shortcut.defined() ? shortcut.contiguous() : shortcut;
    auto* const out = product.data_ptr<float>();
    const float* const row_steps = values(rows.step);
    const float* const offsets = values(rows.offset);
    for (std::int64_t row = 0; row < product.size(0); ++row)
        restore_row(out + row * columns.count, row_steps[row], offsets[row], columns,
                    added.defined() ? values(added) + row * columns.count : nullptr);
}

} // namespace fovea::networks
