#include "io/hash.hpp"
#include "weights.hpp"

#include <fovea/model.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::gradability {
namespace {

using Scores = std::array<double, rules.size()>;

Scores scores_of(const Measures& measures) {
    Scores scores{};
    std::ranges::transform(rules, scores.begin(), [&](const Rule& rule) { return rule.score(measures); });
    return scores;
}

/// The odds of the rules add up, so one is enough to reject.
double log_odds(const Scores& scores) {
    const double greatest = std::ranges::max(scores);
    double sum = 0;
    for (const double score : scores) sum += std::exp(score - greatest);
    return greatest + std::log(sum);
}

/// A retina is red, and a grey or swapped one may be taken for no eye. Its vessels and even hue give it away.
bool is_discoloured_eye(const Measures& measures) {
    const bool like_an_eye = measures.dark_over_bright > 0.1 && measures.colour_spread < -0.5;
    return like_an_eye && (measures.red_over_green < 0.05 || measures.green_over_blue < -0.2);
}

/// Tells whether a grader could read a photograph, from its light, its colours and how well its vessels show.
class Gradability {
public:
    struct Options : ModelOptions {};

    static void declare(Params<Options>& params) {
        params.about(
            "Rejects what is no eye, or too dark, blurred, blocky, glaring, discoloured or off centre to grade; "
            "needs no weights");
    }

    Gradability(const Options& options, Host host) : host_(host) {
        const auto refuse = [](bool given, const std::string& key, const std::string& fact) {
            if (given) throw InputError("model \"gradability\" " + fact + "\nleave out \"" + key + '"');
        };
        refuse(std::ranges::any_of(options.size, [](int length) { return length != side; }), "size",
               "reads " + std::to_string(side) + " pixels a side");
        refuse(!options.mean.empty(), "mean", "takes the colours as they are");
        refuse(!options.std.empty(), "std", "takes the colours as they are");
        refuse(!options.output.empty() && options.output != "logits", "output", "gives logits");
    }

    ModelInfo info() const {
        files::Hash hash;
        for (const Rule& rule : rules)
            hash.add(rule.reason)
                .add({reinterpret_cast<const char*>(&rule.constant), sizeof(rule.constant)})
                .add({reinterpret_cast<const char*>(&rule.weights), sizeof(rule.weights)});
        return {.outputs = 2,
                .size = {side, side},
                .classes = {"gradable", "ungradable"},
                .output = "logits",
                .fit = "fundus",
                .hash = hash.finish(),
                .about = "fitted to DeepDRiD"};
    }

    void forward(ConstBatch images, std::span<float> outputs) const {
        host_.parallel_for(images.count, [&](std::size_t i) {
            outputs[2 * i] = 0;
            outputs[2 * i + 1] = static_cast<float>(log_odds(scores_of(measure(images[i]))));
        });
    }

    /// The first rule that rejects by itself, since each fault brings on the later ones: the dark hides vessels too.
    std::string reason(ConstImage image) const {
        const Measures measures = measure(image);
        const Scores scores = scores_of(measures);
        const double enough = std::min(std::ranges::max(scores), 0.0);
        std::size_t first = 0;
        while (scores[first] < enough) ++first;
        const std::string_view reason = rules[first].reason;
        return std::string(reason == "no eye" && is_discoloured_eye(measures) ? "wrong colours" : reason);
    }

private:
    Host host_;
};

} // namespace
} // namespace fovea::gradability

FOVEA_MODEL(fovea::gradability::Gradability, "gradability")
