#include "imaging/maps/baseline.hpp"
#include "imaging/maps/variations.hpp"

#include <boost/math/special_functions/legendre.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fovea {
namespace {

struct Node {
    float place;
    float weight;
};

/// Gauss and Legendre's rule on 0..1. Its nodes crowd at the ends, and near the baseline the gradient changes fastest.
std::vector<Node> gauss_legendre(int count) {
    std::vector<Node> nodes;
    for (const double zero : boost::math::legendre_p_zeros<double>(count)) {
        const double slope = boost::math::legendre_p_prime(count, zero);
        const auto weight = static_cast<float>(1 / ((1 - zero * zero) * slope * slope));
        nodes.push_back({static_cast<float>((1 + zero) / 2), weight});
        if (zero != 0) nodes.push_back({static_cast<float>((1 - zero) / 2), weight});
    }
    return nodes;
}

/// Integrated gradients (Sundararajan, Taly and Yan, 2017), added over R, G and B. The exact map sums to the output's
/// change from the baseline, and as the paper advises, the steps are raised until this one does.
class IntegratedGradients {
public:
    struct Options {
        int steps = 50;
        int max_steps = 1600;
        double tolerance = 0.02;
        Value baseline = "black";
        int batch_size = 10;
    };

    static void declare(Params<Options>& params) {
        params.about("Each pixel's share of the output's change from a baseline. Fine, and needs a gradient");
        params.add("steps", &Options::steps, "Gradients along the path from the baseline, at first").range(1, 10'000);
        params.add("max_steps", &Options::max_steps, "The steps are doubled up to this while `tolerance` is missed")
            .range(1, 10'000);
        params.add("tolerance", &Options::tolerance, "Share by which the map's sum may miss the output's change")
            .min(0);
        params.add("baseline", &Options::baseline, maps::Baseline::help);
        params.add("batch_size", &Options::batch_size, "Steps that the model takes at once").range(1, 4096);
    }

    IntegratedGradients(Options options, Host host) : options_(std::move(options)), host_(host) {}

    MapInfo attach(const Model& model) {
        if (!model.has_gradient())
            throw InputError("explainer \"integrated-gradients\" needs a gradient, and " + model.title() +
                             " gives none\nit suits a resnet, a vit or torchscript; \"occlusion\" explains any model");
        model_ = model;
        return {"share of each pixel in the output's rise from " +
                baseline_.emplace(options_.baseline, model.info()).words()};
    }

    void explain(const Question& question, std::span<float> map) const {
        const Picture baseline = baseline_->of(question.image);
        const auto response = [&](ConstImage image) {
            return maps::responses(*model_, Question{image, question.target}.batch(), question).front();
        };
        const double change = response(question.image) - response(baseline);
        for (int steps = options_.steps;; steps = std::min(2 * steps, options_.max_steps)) {
            integrate(question, baseline, gauss_legendre(steps), map);
            const double miss = std::abs(std::accumulate(map.begin(), map.end(), 0.0) - change);
            // More steps mend neither rounding nor a NaN, which the caller reports.
            if (!(miss > std::max(options_.tolerance * std::abs(change), 1e-5))) return;
            if (steps >= options_.max_steps) break;
        }
        host_.warn(
            fmt::format("a map of \"integrated-gradients\" misses the output's change by more than {:g}% after {} "
                        "steps\nraise `max_steps`; if the change is near 0, choose another `baseline`",
                        100 * options_.tolerance, std::max(options_.steps, options_.max_steps)));
    }

private:
    void integrate(const Question& question, ConstImage baseline, const std::vector<Node>& nodes,
                   std::span<float> map) const {
        const ConstImage image = question.image;
        std::vector<double> mean_gradient(image.size());
        const auto draw = [&](std::size_t index, Image out) {
            for (std::size_t i = 0; i < image.size(); ++i)
                out.data[i] = baseline.data[i] + nodes[index].place * (image.data[i] - baseline.data[i]);
        };
        const auto use = [&](std::size_t first, ConstBatch batch) {
            std::vector<float> targets;
            for (int i = 0; i < batch.count; ++i)
                targets.insert(targets.end(), question.target.begin(), question.target.end());
            const std::vector<float> gradients = model_->gradient(batch, targets, "input").gradient;
            for (int step = 0; step < batch.count; ++step)
                for (std::size_t i = 0; i < image.size(); ++i)
                    mean_gradient[i] += nodes[first + step].weight * gradients[step * image.size() + i];
        };
        maps::in_batches(host_, image.extent(), nodes.size(), options_.batch_size, draw, use);

        std::ranges::fill(map, 0.0F);
        for (std::size_t i = 0; i < image.size(); ++i)
            map[i % map.size()] += static_cast<float>(mean_gradient[i] * (image.data[i] - baseline.data[i]));
    }

    Options options_;
    Host host_;
    std::optional<Model> model_;
    std::optional<maps::Baseline> baseline_;
};

} // namespace
} // namespace fovea

FOVEA_EXPLAINER(fovea::IntegratedGradients, "integrated-gradients")
