#include <fovea/calibrator.hpp>

#include <algorithm>

namespace {

using namespace fovea;

/// Neighbouring scores that share one probability.
struct Pool {
    Range scores;
    double diseased = 0;
    double size = 0;

    double share() const { return diseased / size; }
};

/// The rising curve nearest to the labels, by pooling adjacent violators (Zadrozny and Elkan, 2002). As in
/// scikit-learn, it is straight between pools and level beyond them.
struct Isotonic {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("Fits any rising curve; needs many hundreds of scores");
    }

    struct Fit {
        std::vector<double> scores;
        std::vector<double> probabilities;

        double log_odds(double score) const {
            const double p = probability(score);
            return std::log(p) - std::log1p(-p);
        }

        double probability(double score) const {
            if (score <= scores.front()) return probabilities.front();
            if (score >= scores.back()) return probabilities.back();
            const auto above = std::ranges::upper_bound(scores, score) - scores.begin();
            return std::lerp(probabilities[above - 1], probabilities[above],
                             (score - scores[above - 1]) / (scores[above] - scores[above - 1]));
        }

        Value to_value() const { return Value::table({{"scores", scores}, {"probabilities", probabilities}}); }

        static Fit from_value(const Value& value) {
            Fit fit{value["scores"].as<std::vector<double>>(), value["probabilities"].as<std::vector<double>>()};
            if (fit.scores.empty() || fit.scores.size() != fit.probabilities.size() ||
                !std::ranges::is_sorted(fit.scores) ||
                !std::ranges::all_of(fit.scores, [](double score) { return std::isfinite(score); }))
                throw InputError("the curve needs rising scores, and a probability for each");
            return fit;
        }
    };

    Fit fit(std::span<const double> healthy, std::span<const double> diseased) const {
        std::map<double, Pool> tied;
        for (const double score : healthy) ++tied[score].size;
        for (const double score : diseased) {
            ++tied[score].size;
            ++tied[score].diseased;
        }
        std::vector<Pool> pools;
        for (auto [score, pool] : tied) {
            pool.scores = {score, score};
            for (; !pools.empty() && pools.back().share() >= pool.share(); pools.pop_back())
                pool = {{pools.back().scores.low, score},
                        pools.back().diseased + pool.diseased,
                        pools.back().size + pool.size};
            pools.push_back(pool);
        }
        Fit curve;
        for (const Pool& pool : pools) {
            curve.scores.insert(curve.scores.end(), {pool.scores.low, pool.scores.high});
            curve.probabilities.insert(curve.probabilities.end(), 2, pool.share());
        }
        return curve;
    }
};

} // namespace

FOVEA_CALIBRATOR(Isotonic, "isotonic")
