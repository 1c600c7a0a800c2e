#include "searches.hpp"

#include <fovea/random.hpp>

#include <numeric>

namespace searches {

History run(const std::string& keys, std::size_t dimensions, const Formula& formula, double target,
            std::uint64_t seed) {
    const fovea::Optimizer optimizer(harness::host(), harness::toml("{" + keys + "}"));
    fovea::Search search = optimizer.begin(dimensions, seed, target);
    History history;
    for (auto round = search.ask(); !round.empty(); round = search.ask()) {
        for (const Point& point : round) {
            history.points.push_back(point);
            history.values.push_back(formula(point));
            history.best = std::fmin(history.best, history.values.back());
            if (history.best <= target) return history;
        }
        search.tell(std::span(history.values).last(round.size()));
        history.bound = search.bound();
        if (history.bound > target) break;
    }
    return history;
}

Formula waves(std::size_t dimensions, double wavelength, std::uint64_t seed) {
    constexpr double turn = 2 * std::numbers::pi;
    constexpr int count = 8;
    fovea::Random random(seed);
    std::vector<std::pair<double, Point>> terms;
    for (int term = 0; term < count; ++term) {
        Point frequency(dimensions);
        for (double& along : frequency) along = random.normal() * turn / wavelength / std::sqrt(dimensions);
        terms.emplace_back(random.uniform(0, turn), frequency);
    }
    return [terms](const Point& x) {
        double sum = 0;
        for (const auto& [phase, frequency] : terms)
            sum += std::cos(std::inner_product(x.begin(), x.end(), frequency.begin(), phase));
        return sum * std::sqrt(2.0 / count);
    };
}

} // namespace searches
