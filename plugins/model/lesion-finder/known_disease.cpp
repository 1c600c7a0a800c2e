#include "known_disease.hpp"

#include <ATen/ops/cat.h>

namespace fovea::lesion_finder {

// In the dual form, since the eyes are fewer than the features. The residual of an eye left out follows from the
// inverse's diagonal (Rifkin and Lippert, 2007).
at::Tensor fit_known_disease(const at::Tensor& summaries, const at::Tensor& diseased) {
    constexpr double ridge = 1; // as a share of the eyes' mean squared distance from their centre
    const at::Tensor labels = diseased.to(at::kDouble);
    const at::Tensor centre = summaries.to(at::kDouble).mean(0);
    const at::Tensor rows = summaries.to(at::kDouble).sub(centre);
    const at::Tensor products = rows.mm(rows.t());
    const double scale = products.diagonal().mean().item<double>() + 1e-9;
    // A large constant stands for an intercept that is not penalised.
    const double intercept = 1e3 * scale;
    products.add_(intercept).diagonal().add_(ridge * scale);
    const at::Tensor inverse = products.inverse();
    const at::Tensor dual = inverse.mv(labels);

    const at::Tensor left_out = labels.sub(dual.div(inverse.diagonal())).masked_select(labels.eq(0));
    const auto deviation = left_out.sub(left_out.mean()).square().mean().sqrt().item<double>();
    const at::Tensor slopes = rows.t().mv(dual);
    const at::Tensor constant = dual.sum().mul(intercept).sub(slopes.dot(centre)).sub(left_out.mean());
    return at::cat({slopes, constant.view({1})}).div(deviation > 1e-6 ? deviation : 1).to(at::kFloat);
}

} // namespace fovea::lesion_finder
