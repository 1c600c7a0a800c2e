#include "patches.hpp"

#include "torch/networks/device.hpp"

#include <fovea/random.hpp>

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/upsample_bilinear2d.h>

#include <algorithm>

namespace fovea::patchcore {
namespace {

/// Rows and patches are taken this many at a time, so that their distances stay in the cache.
constexpr std::int64_t block = 512;

std::span<float> values_of(const at::Tensor& tensor) {
    return {tensor.data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

at::Tensor rows_at(const at::Tensor& rows, std::span<std::int64_t> indices) {
    return rows.index_select(0, at::from_blob(indices.data(), {std::ssize(indices)}, at::kLong));
}

at::Tensor project(const at::Tensor& patches, std::uint64_t seed) {
    constexpr std::int64_t dimensions = 128;
    if (patches.size(1) <= dimensions) return patches;
    const at::Tensor directions = at::empty({dimensions, patches.size(1)}, at::kFloat);
    Random random(seed);
    for (float& value : values_of(directions)) value = static_cast<float>(random.normal());
    return networks::Linear(directions, {}, patches.size(0))(patches);
}

/// Goes on choosing the farthest point for as long as it must be among those that are farthest now. A gap only ever
/// shrinks, so that holds while the winner's gap is no less than the least of theirs was at the start.
void choose_among_farthest(const at::Tensor& points, const at::Tensor& gaps, std::size_t count,
                           std::vector<std::int64_t>& chosen) {
    const auto [top, indices] = gaps.topk(std::min(block, gaps.size(0)));
    const at::Tensor candidates = points.index_select(0, indices);
    const at::Tensor centred = candidates.sub(candidates.mean(0));
    const at::Tensor products = centred.mm(centred.t());
    const std::span<const float> product = values_of(products);
    const std::span<float> gap = values_of(top);
    const std::size_t size = gap.size();
    const float floor = std::max(gap.back(), 0.0F);
    for (std::size_t best = 0; chosen.size() < count && gap[best] >= floor;
         best = std::ranges::max_element(gap) - gap.begin()) {
        chosen.push_back(indices.const_data_ptr<std::int64_t>()[best]);
        for (std::size_t i = 0; i < size; ++i)
            gap[i] =
                std::min(gap[i], product[i * size + i] + product[best * size + best] - 2 * product[best * size + i]);
        gap[best] = -1;
    }
}

} // namespace

at::Tensor embed(const std::vector<at::Tensor>& layers) {
    const at::IntArrayRef grid = layers.front().sizes().slice(2);
    std::vector<at::Tensor> parts;
    for (const at::Tensor& layer : layers) {
        at::Tensor part = at::avg_pool2d(layer.contiguous(at::MemoryFormat::ChannelsLast), 3, 1, 1);
        if (part.sizes().slice(2) != grid) part = at::upsample_bilinear2d(part, grid, false);
        parts.push_back(part.permute({0, 2, 3, 1}));
    }
    return at::cat(parts, 3).flatten(1, 2);
}

// |x - p|^2 = |x|^2 + (|p|^2 - 2 p x), and the bracket is a linear layer. Centring keeps the terms from cancelling.
Bank::Bank(const at::Tensor& patches) : centre_(patches.mean(0)) {
    for (const at::Tensor& part : patches.sub(centre_).split(block))
        blocks_.emplace_back(part.mul(-2), part.square().sum(1), block);
}

at::Tensor Bank::squared_distances(const at::Tensor& rows) const {
    const at::Tensor centred = rows.sub(centre_);
    std::vector<at::Tensor> least;
    least.reserve(blocks_.size());
    for (const networks::Linear& part : blocks_) least.push_back(part(centred).amin(1, true));
    return at::cat(least, 1).amin(1).add_(centred.square().sum(1)).clamp_min_(0);
}

// The choice is that of the plain algorithm, which passes over all patches for each one that it chooses. Here a
// round chooses many, and one matrix product brings every gap up to date.
at::Tensor coreset(const at::Tensor& patches, std::int64_t count, std::uint64_t seed) {
    if (patches.size(0) <= count) return patches;
    const at::Tensor points = project(patches, seed);
    const at::Tensor gaps = points.new_full({points.size(0)}, std::numeric_limits<float>::infinity());
    const std::vector<at::Tensor> point_blocks = points.split(2 * block);
    const std::vector<at::Tensor> gap_blocks = gaps.split(2 * block);

    std::vector<std::int64_t> chosen{0};
    for (std::size_t counted = 0; std::ssize(chosen) < count;) {
        const auto fresh = std::span(chosen).subspan(std::exchange(counted, chosen.size()));
        const Bank bank(rows_at(points, fresh));
        networks::share_images(static_cast<int>(point_blocks.size()), 1, [&](int first, int blocks) {
            for (int i = first; i < first + blocks; ++i)
                gap_blocks[i].clamp_max_(bank.squared_distances(point_blocks[i]));
        });
        for (const std::int64_t index : fresh) values_of(gaps)[index] = -1;
        choose_among_farthest(points, gaps, count, chosen);
        if (chosen.size() == counted) throw Error("the backbone's features are not finite");
    }
    return rows_at(patches, chosen);
}

} // namespace fovea::patchcore
