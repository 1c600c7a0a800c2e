#include "fit.hpp"

#include "drawing.hpp"
#include "learning/tensor_file.hpp"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace fovea::lesion_finder {
namespace {

constexpr double suspect_share = 0.005;
/// Added to each variance, as a share of their mean.
constexpr double ridge = 0.01;
constexpr std::size_t eyes_kept = 64;

at::Tensor with_ones(const at::Tensor& rows) {
    return at::constant_pad_nd(rows, {0, 1}, 1);
}

/// Of the rows whose products are given.
struct Moments {
    explicit Moments(const at::Tensor& products) {
        const std::int64_t features = products.size(0) - 1;
        count = products[features][features].item<double>();
        const at::Tensor means = products.to(at::kDouble).div(count).slice(1, 0, features);
        mean = means[features];
        covariance = means.slice(0, 0, features).sub(mean.outer(mean));
        covariance.diagonal().add_(ridge * covariance.diagonal().mean().item<double>() + 1e-6);
    }

    double count = 0;
    at::Tensor mean;
    at::Tensor covariance;
};

std::string eye_name(std::size_t index) {
    return "eye " + std::to_string(index);
}

} // namespace

Fit Fit::read(const weights::StateDict& file, int features) {
    networks::Inventory inventory(file, {});
    inventory.expect("lesions", {features + 1, kinds});
    inventory.expect("centre", {features});
    inventory.expect("whitening", {features, features});
    inventory.expect("levels", {2, 2});
    inventory.check("lesion finder");
    const networks::Parameters tensors = inventory.load(at::kCPU);
    return {tensors.at("lesions"), tensors.at("centre"), tensors.at("whitening"), tensors.at("levels")};
}

networks::Parameters Fit::tensors() const {
    return {{"lesions", lesions}, {"centre", centre}, {"whitening", whitening}, {"levels", levels}};
}

at::Tensor Fit::likeness(const at::Tensor& eye) const {
    return with_ones(eye).mm(lesions).amax(1);
}

at::Tensor Fit::evidence(const at::Tensor& eye) const {
    const std::int64_t suspects = std::max(1L, std::lround(suspect_share * static_cast<double>(eye.size(0))));
    return at::stack({std::get<0>(likeness(eye).topk(suspects)).mean(), whitening.mv(eye.mean(0).sub(centre)).norm()});
}

double Fit::score(const at::Tensor& eye, double whole_eye) const {
    const at::Tensor deviations = evidence(eye).sub(levels[0]).div(levels[1]);
    return deviations[0].item<double>() + whole_eye * deviations[1].item<double>();
}

Sums::Sums(int features)
    : healthy_(at::zeros({features + 1, features + 1})), drawn_on_(healthy_.clone()),
      marked_(at::zeros({features + 1, kinds})) {}

void Sums::add(const at::Tensor& healthy, const at::Tensor& drawn_on, const at::Tensor& marks) {
    const at::Tensor before = with_ones(healthy);
    const at::Tensor after = with_ones(drawn_on);
    healthy_.addmm_(before.t(), before);
    drawn_on_.addmm_(after.t(), after);
    marked_.addmm_(after.t(), marks);
    if (eyes_.size() < eyes_kept) eyes_.push_back(healthy);
}

Fit Sums::fit() const {
    if (eyes_.empty()) throw InputError("a lesion finder needs healthy eyes to learn from");
    const Moments healthy(healthy_);
    const Moments all(healthy_.add(drawn_on_));
    const at::Tensor marked = marked_.to(at::kDouble).div(all.count);
    const at::Tensor mean_mark = marked[-1];
    const at::Tensor slopes = all.covariance.inverse().mm(marked.slice(0, 0, -1).sub(all.mean.outer(mean_mark)));
    const at::Tensor lesions = at::constant_pad_nd(slopes, {0, 0, 0, 1});
    lesions[-1].copy_(mean_mark.sub(all.mean.matmul(slopes)));

    Fit fit{lesions.to(at::kFloat),
            healthy.mean.to(at::kFloat),
            at::linalg_cholesky(healthy.covariance).inverse().to(at::kFloat).contiguous(),
            {}};
    std::vector<at::Tensor> evidence(eyes_.size());
    std::ranges::transform(eyes_, evidence.begin(), [&](const at::Tensor& eye) { return fit.evidence(eye); });
    const at::Tensor rows = at::stack(evidence);
    const at::Tensor deviation = rows.sub(rows.mean(0)).square().mean(0).sqrt();
    // One eye, or its copies, has none.
    fit.levels = at::stack({rows.mean(0), deviation.masked_fill(deviation.lt(1e-6), 1)});
    return fit;
}

std::string Sums::checkpoint() const {
    networks::Parameters tensors{{"healthy", healthy_}, {"drawn on", drawn_on_}, {"marked", marked_}};
    for (std::size_t i = 0; i < eyes_.size(); ++i) tensors[eye_name(i)] = eyes_[i];
    return learning::write_tensors(tensors);
}

void Sums::load(std::string_view checkpoint) {
    learning::fill_tensors({{"healthy", healthy_}, {"drawn on", drawn_on_}, {"marked", marked_}}, checkpoint);
    const networks::Parameters tensors = learning::read_tensors(checkpoint);
    for (eyes_.clear(); tensors.contains(eye_name(eyes_.size()));) eyes_.push_back(tensors.at(eye_name(eyes_.size())));
}

} // namespace fovea::lesion_finder
