#include "moments.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/stack.h>

namespace fovea::lesion_finder {

at::Tensor with_ones(const at::Tensor& rows) {
    return at::constant_pad_nd(rows, {0, 1}, 1);
}

Moments::Moments(const at::Tensor& products, double ridge) : count(products[-1][-1].item<double>()) {
    const at::Tensor means = products.to(at::kDouble).div(count).slice(1, 0, -1);
    mean = means[-1];
    covariance = means.slice(0, 0, -1).sub(mean.outer(mean));
    covariance.diagonal().add_(ridge * covariance.diagonal().mean().item<double>() + 1e-6);
}

at::Tensor Moments::whitening() const {
    return at::linalg_cholesky(covariance).inverse().to(at::kFloat).contiguous();
}

at::Tensor Moments::regression(const at::Tensor& with_targets) const {
    const at::Tensor means = with_targets.to(at::kDouble).div(count);
    const at::Tensor target = means[-1];
    const at::Tensor slopes = covariance.inverse().mm(means.slice(0, 0, -1).sub(mean.outer(target)));
    return at::cat({slopes, target.sub(mean.matmul(slopes)).unsqueeze(0)}).to(at::kFloat);
}

at::Tensor levels_of(const at::Tensor& rows) {
    const at::Tensor deviation = rows.sub(rows.mean(0)).square().mean(0).sqrt();
    return at::stack({rows.mean(0), deviation.masked_fill(deviation.lt(1e-6), 1)});
}

} // namespace fovea::lesion_finder
