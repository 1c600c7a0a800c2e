#include "likelihood.hpp"

#include <fovea/calibrator.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::guess {
namespace {

Distribution fit_class(std::span<const double> scores, const char* name) {
    if (std::ranges::min(scores) == std::ranges::max(scores))
        throw InputError(fmt::format("calibrator \"guess\" can fit no distribution to {} scores that are all {}\n"
                                     "use \"platt\" or \"isotonic\"",
                                     name, scores.front()));
    return likeliest(scores);
}

/// GUESS (Schwarz and Heider, Bioinformatics 35, 2019): a distribution for each class, and Bayes's rule.
struct Guess {
    struct Options {
        int variant = 2;
        std::optional<bool> published;
    };

    static void declare(Params<Options>& params) {
        params.about("Fits a distribution to each class's scores, and applies Bayes's rule");
        params.default_of_kind();
        params
            .add("variant", &Options::variant,
                 "What is fitted: 1 compares tails, and always rises; 2 compares densities")
            .range(1, 2);
        params.add("published", &Options::published,
                   "Follow the published formula beyond the fitted scores, even where its probability turns back");
    }

    struct Fit {
        int variant;
        Distribution healthy;
        Distribution diseased;
        double prior_log_odds;
        Range seen;
        std::optional<bool> published;
        /// Beyond these scores the odds stay as they are.
        Range followed = {-infinity, infinity};

        double log_odds(double score) const {
            // Where neither class can occur, the nearest score that did occur speaks.
            const double ratio = log_ratio(std::min(std::max(score, followed.low), followed.high));
            return prior_log_odds +
                   (std::isnan(ratio) ? log_ratio(std::min(std::max(score, seen.low), seen.high)) : ratio);
        }

        /// The densities' ratio turns back where the healthy class has the heavier tail, which would call the strangest
        /// eye healthy. This walks outwards from an end of the fitted scores in growing steps, and stops short of that.
        double last_before_turn(double end, double direction) const {
            double safe = end;
            double last = end;
            for (int step = 0; step < 400; ++step) {
                const double next = end + direction * 1e-4 * (seen.high - seen.low) * std::pow(1.05, step);
                if (!(direction * log_ratio(next) >= direction * log_ratio(last))) break;
                safe = std::exchange(last, next);
            }
            return safe;
        }

        double log_ratio(double score) const {
            return variant == 1 ? diseased.log_tail(score, false) - healthy.log_tail(score, true)
                                : diseased.log_density(score) - healthy.log_density(score);
        }

        Densities densities(double score) const {
            return {std::exp(healthy.log_density(score)), std::exp(diseased.log_density(score))};
        }

        Value to_value() const {
            const std::string about =
                fmt::format("variant {}; healthy: {}, diseased: {}", variant, healthy.name(), diseased.name());
            return Value::table({{"about", about},
                                 {"variant", variant},
                                 {"healthy", healthy},
                                 {"diseased", diseased},
                                 {"prior_log_odds", prior_log_odds},
                                 {"seen", seen},
                                 {"published", published}});
        }

        static Fit from_value(const Value& value) {
            Fit fit{value["variant"].as<int>(),
                    value["healthy"].as<Distribution>(),
                    value["diseased"].as<Distribution>(),
                    value["prior_log_odds"].number(),
                    value["seen"].as<Range>(),
                    value["published"].as<std::optional<bool>>()};
            if (fit.variant == 2 && !fit.published.value_or(false))
                fit.followed = {fit.last_before_turn(fit.seen.low, -1), fit.last_before_turn(fit.seen.high, 1)};
            return fit;
        }
    };

    Fit fit(std::span<const double> healthy, std::span<const double> diseased) const {
        return {options.variant,
                fit_class(healthy, "healthy"),
                fit_class(diseased, "diseased"),
                std::log(static_cast<double>(diseased.size()) / static_cast<double>(healthy.size())),
                {std::min(std::ranges::min(healthy), std::ranges::min(diseased)),
                 std::max(std::ranges::max(healthy), std::ranges::max(diseased))},
                options.published};
    }

    Options options;
};

} // namespace
} // namespace fovea::guess

FOVEA_CALIBRATOR(fovea::guess::Guess, "guess")
