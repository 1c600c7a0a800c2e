#include <fovea/calibrator.hpp>

namespace {

using namespace fovea;

struct Line {
    double slope = 0;
    double intercept = 0;

    double log_odds(double score) const { return slope * score + intercept; }

    FOVEA_RECORD(Line, slope, intercept)
};

struct Example {
    double score;
    double target;
};

double cross_entropy(const Line& line, const std::vector<Example>& cases) {
    double sum = 0;
    for (const auto& [score, target] : cases) {
        const double odds = line.log_odds(score);
        sum += std::max(odds, 0.0) + std::log1p(std::exp(-std::abs(odds))) - target * odds;
    }
    return sum;
}

/// What Newton's method would subtract from the line.
Line newton_step(const Line& line, const std::vector<Example>& cases) {
    Line gradient;
    double xx = 1e-12;
    double x1 = 0;
    double ones = 1e-12;
    for (const auto& [score, target] : cases) {
        const double p = 1 / (1 + std::exp(-line.log_odds(score)));
        gradient = {gradient.slope + (p - target) * score, gradient.intercept + p - target};
        xx += p * (1 - p) * score * score;
        x1 += p * (1 - p) * score;
        ones += p * (1 - p);
    }
    const double determinant = xx * ones - x1 * x1;
    return {(ones * gradient.slope - x1 * gradient.intercept) / determinant,
            (xx * gradient.intercept - x1 * gradient.slope) / determinant};
}

/// Newton's method with backtracking (Lin, Lin and Weng, Machine Learning 68, 2007).
Line regress(const std::vector<Example>& cases) {
    Line line;
    for (int round = 0; round < 100; ++round) {
        const double loss = cross_entropy(line, cases);
        const Line step = newton_step(line, cases);
        const auto moved = [&](double by) {
            return Line{line.slope - by * step.slope, line.intercept - by * step.intercept};
        };
        double length = 1;
        while (length > 1e-9 && !(cross_entropy(moved(length), cases) < loss)) length /= 2;
        if (length <= 1e-9) break;
        line = moved(length);
    }
    return line;
}

/// Platt (1999): log odds that are linear in the score. His softened targets keep the slope finite when the classes
/// do not overlap.
struct Platt {
    struct Options {};
    using Fit = Line;

    static void declare(Params<Options>& params) {
        params.about("Fits a logistic curve; the steadiest with few scores");
    }

    Fit fit(std::span<const double> healthy, std::span<const double> diseased) const {
        std::vector<Example> cases;
        for (const double score : healthy) cases.push_back({score, 1 / (healthy.size() + 2.0)});
        for (const double score : diseased) cases.push_back({score, 1 - 1 / (diseased.size() + 2.0)});

        // Standardised, so that the scores' unit does not matter.
        double mean = 0;
        double spread = 0;
        for (const Example& each : cases) mean += each.score / cases.size();
        for (const Example& each : cases) spread += std::abs(each.score - mean) / cases.size();
        if (spread == 0) spread = 1;
        for (Example& each : cases) each.score = (each.score - mean) / spread;
        const Line line = regress(cases);
        return {line.slope / spread, line.intercept - line.slope * mean / spread};
    }
};

} // namespace

FOVEA_CALIBRATOR(Platt, "platt")
