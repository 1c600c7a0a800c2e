#include "fit.hpp"

#include "drawing.hpp"
#include "known_disease.hpp"
#include "moments.hpp"
#include "torch/learning/tensor_file.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include <cmath>

namespace fovea::lesion_finder {
namespace {

constexpr double suspect_share = 0.005;
constexpr double weight_of_strangeness = 0.5;
/// Added to each variance, as a share of their mean.
constexpr double ridge = 0.01;
constexpr std::size_t eyes_kept = 64;

at::Tensor usual_strangeness(const Fit& fit, const std::vector<at::Tensor>& eyes) {
    const std::int64_t columns = fit.centre.size(0) + 1;
    const at::Tensor products = at::zeros({columns, columns});
    const at::Tensor with_targets = at::zeros({columns, 1});
    for (const at::Tensor& eye : eyes) {
        const at::Tensor rows = with_ones(eye);
        products.addmm_(rows.t(), rows);
        with_targets.addmm_(rows.t(), fit.strangeness(eye).unsqueeze(1));
    }
    return Moments(products, ridge).regression(with_targets);
}

std::string eye_name(const char* kind, std::size_t index) {
    return kind + (' ' + std::to_string(index));
}

std::int64_t suspects_in(const at::Tensor& eye) {
    return std::max(1L, std::lround(suspect_share * static_cast<double>(eye.size(0))));
}

} // namespace

Fit Fit::read(const weights::StateDict& file, int features, std::optional<int> view_features, bool with_known) {
    weights::Inventory inventory(file, {});
    inventory.expect("lesions", {features + 1, kinds});
    inventory.expect("centre", {features});
    inventory.expect("whitening", {features, features});
    inventory.expect("levels", {2, 2});
    if (with_known) inventory.expect("known", {2 * features + 1});
    const bool with_usual = file.contains("usual");
    if (with_usual) inventory.expect("usual", {features + 1, 1});
    if (view_features) Regions::expect(inventory, *view_features);
    inventory.check("lesion finder");
    const networks::Parameters tensors = networks::load(inventory, at::kCPU);
    return {tensors.at("lesions"),
            tensors.at("centre"),
            tensors.at("whitening"),
            tensors.at("levels"),
            with_known ? tensors.at("known") : at::Tensor(),
            with_usual ? tensors.at("usual") : at::Tensor(),
            view_features ? std::optional(Regions::from(tensors)) : std::nullopt};
}

networks::Parameters Fit::tensors() const {
    networks::Parameters all{{"lesions", lesions}, {"centre", centre}, {"whitening", whitening}, {"levels", levels}};
    if (known.defined()) all["known"] = known;
    if (usual.defined()) all["usual"] = usual;
    if (regions) all.merge(regions->tensors());
    return all;
}

at::Tensor Fit::likeness(const at::Tensor& eye) const {
    return with_ones(eye).mm(lesions).amax(1);
}

at::Tensor Fit::strangeness(const at::Tensor& eye) const {
    const at::Tensor squares = eye.sub(centre).mm(whitening.t()).square().sum(1);
    return squares.div(squares.median().add(1e-6)).sub(1).relu();
}

at::Tensor Fit::suspicion(const at::Tensor& eye) const {
    if (!usual.defined()) return likeness(eye);
    const at::Tensor expected = with_ones(eye).mm(usual).flatten().relu();
    return likeness(eye).add(strangeness(eye).sub(expected).relu(), weight_of_strangeness);
}

at::Tensor Fit::evidence(const at::Tensor& eye) const {
    if (regions) return std::get<0>(with_ones(eye).mm(lesions).topk(suspects_in(eye), 0)).mean(0);
    return at::stack(
        {std::get<0>(likeness(eye).topk(suspects_in(eye))).mean(), whitening.mv(eye.mean(0).sub(centre)).norm()});
}

at::Tensor Fit::summary(const at::Tensor& eye) const {
    const at::Tensor suspects = eye.index_select(0, std::get<1>(likeness(eye).topk(suspects_in(eye))));
    return at::stack({suspects.mean(0), eye.mean(0)}).sub(centre).mm(whitening.t()).flatten();
}

double Fit::likeness_to_known(const at::Tensor& eye) const {
    return known.defined() ? with_ones(summary(eye)).dot(known).item<double>() : 0;
}

Sums::Sums(int features)
    : healthy_(at::zeros({features + 1, features + 1})), drawn_on_(healthy_.clone()),
      marked_(at::zeros({features + 1, kinds})) {}

void Sums::add(const at::Tensor& healthy, const at::Tensor& drawn_on, const at::Tensor& marks,
               const at::Tensor& views) {
    const at::Tensor before = with_ones(healthy);
    const at::Tensor after = with_ones(drawn_on);
    healthy_.addmm_(before.t(), before);
    drawn_on_.addmm_(after.t(), after);
    marked_.addmm_(after.t(), marks);
    // A checkpoint of format 1 brings eyes without views.
    if (views.defined() && views_.size() >= eyes_.size()) views_.push_back(views);
    if (eyes_.size() < eyes_kept) eyes_.push_back(healthy);
}

void Sums::add_diseased(const at::Tensor& eye) {
    if (diseased_.size() < eyes_kept) diseased_.push_back(eye);
}

Fit Sums::fit() const {
    if (eyes_.empty()) throw InputError("a lesion finder needs healthy eyes to learn from");
    const Moments healthy(healthy_, ridge);
    Fit fit{Moments(healthy_.add(drawn_on_), ridge).regression(marked_),
            healthy.mean.to(at::kFloat),
            healthy.whitening(),
            {}};
    if (!views_.empty()) fit.regions = Regions::fit(at::stack(views_));
    fit.usual = usual_strangeness(fit, eyes_);
    std::vector<at::Tensor> evidence(eyes_.size());
    std::ranges::transform(eyes_, evidence.begin(), [&](const at::Tensor& eye) { return fit.evidence(eye); });
    fit.levels = levels_of(at::stack(evidence));
    if (diseased_.empty()) return fit;

    std::vector<at::Tensor> summaries;
    for (const auto* eyes : {&eyes_, &diseased_})
        for (const at::Tensor& eye : *eyes) summaries.push_back(fit.summary(eye));
    fit.known = fit_known_disease(at::stack(summaries),
                                  at::cat({at::zeros({std::ssize(eyes_)}), at::zeros({std::ssize(diseased_)}).add(1)}));
    return fit;
}

std::string Sums::checkpoint() const {
    networks::Parameters tensors{{"healthy", healthy_}, {"drawn on", drawn_on_}, {"marked", marked_}};
    for (std::size_t i = 0; i < eyes_.size(); ++i) tensors[eye_name("eye", i)] = eyes_[i];
    for (std::size_t i = 0; i < diseased_.size(); ++i) tensors[eye_name("diseased", i)] = diseased_[i];
    if (!views_.empty()) tensors["views"] = at::stack(views_);
    return learning::write_tensors(tensors);
}

void Sums::load(std::string_view checkpoint) {
    learning::fill_tensors({{"healthy", healthy_}, {"drawn on", drawn_on_}, {"marked", marked_}}, checkpoint);
    const networks::Parameters tensors = learning::read_tensors(checkpoint);
    views_ = tensors.contains("views") ? tensors.at("views").unbind() : std::vector<at::Tensor>();
    for (const auto& [kind, eyes] : {std::pair{"eye", &eyes_}, std::pair{"diseased", &diseased_}})
        for (eyes->clear(); tensors.contains(eye_name(kind, eyes->size()));)
            eyes->push_back(tensors.at(eye_name(kind, eyes->size())));
}

} // namespace fovea::lesion_finder
