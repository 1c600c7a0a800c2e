#include "cell.hpp"

#include "proposals.hpp"

#include <algorithm>
#include <array>

namespace fovea::kriging {
namespace {

using Eigen::Index;

constexpr Index lead_count = 16;

/// The most samples in one fit, whose cost is their cube.
Index capacity(Index dimensions) {
    return std::min<Index>(30 + 20 * dimensions, 160);
}

/// The fewest standard deviations that any candidate lies above a figure.
double deviations_above(const Forecast& forecast, double figure) {
    if (!std::isfinite(figure)) return std::numeric_limits<double>::infinity();
    return ((forecast.mean().cast<double>() - figure) / forecast.standard_deviation().cast<double>().max(1e-30))
        .minCoeff();
}

} // namespace

Cell::Cell(Index dimensions, Points first_round)
    : box_{Axes::Zero(dimensions), Axes::Ones(dimensions)}, fit_(dimensions), leads_(0, dimensions),
      next_round_(std::move(first_round)) {}

bool Cell::assess(const Samples& samples, const Aim& aim, Random& random) {
    const Index most = capacity(samples.dimensions());
    const Neighbourhood near = samples.around(box_, fit_.variogram().lengths, most);
    // Some room stays for samples outside, without which the forecast would be poor near a cut.
    if (near.inside > most * 4 / 5) return false;

    least_ = near.inside > 0 ? near.values[0] : near.values.maxCoeff();

    // Few samples leave the variogram unsettled, and make further steps cheap.
    const Index count = near.values.size();
    const Index extra_steps = std::min<Index>(32 + 16 * samples.dimensions(), 240) / count;
    for (Index step = 0; step < extra_steps; ++step) fit_.adapt({near.points, near.values, fit_.variogram()});
    const Process process(near.points, near.values, fit_.variogram());
    fit_.adapt(process);

    // Small rounds need the fewest queries. A search that spends its budget anyway spreads the fit's cost instead.
    const Index round_size = std::clamp<Index>(aim.target ? samples.dimensions() / 2 : count / 16, 4, 12);
    const auto breed = [&] { choose(candidates(near, random), process, samples, aim, round_size); };
    for (int generation = 0; generation < (aim.target ? 3 : 2); ++generation) breed();
    // The bound is a minimum over candidates, so look harder for a low one before a verdict rests on it.
    for (int again = 0; again < 2 && aim.decisive && bound_ > aim.target; ++again) breed();
    return true;
}

Cell Cell::split(const Samples& samples) {
    const Axes lengths = fit_.variogram().lengths;
    const Neighbourhood near = samples.around(box_, lengths, capacity(samples.dimensions()));
    const Eigen::ArrayXXd inside = near.points.topRows(near.inside);
    const Axes middle = inside.colwise().mean();
    Index axis = 0;
    ((inside.rowwise() - middle).square().colwise().sum() / lengths.square()).maxCoeff(&axis);
    Cell upper = *this;
    box_.high[axis] = upper.box_.low[axis] = middle[axis];
    for (Cell* half : {this, &upper})
        half->leads_.col(axis) = half->leads_.col(axis).cwiseMax(half->box_.low[axis]).cwiseMin(half->box_.high[axis]);
    return upper;
}

Points Cell::candidates(const Neighbourhood& near, Random& random) const {
    const Index fresh = std::min<Index>(16 + 7 * near.points.cols(), 128);
    Points lowest(1 + std::min<Index>(near.inside, 6), near.points.cols());
    lowest << downhill_corner(box_, near), near.points.topRows(lowest.rows() - 1);
    const Points scattered = scatter(box_, fresh, random);
    const Points near_lowest = mutate(box_, lowest, fresh * 2 / 5, random);
    const Points near_leads = mutate(box_, leads_.rows() > 0 ? leads_ : scattered, fresh * 2 / 5, random);
    Points all(leads_.rows() + 1 + fresh + near_lowest.rows() + near_leads.rows(), leads_.cols());
    all << leads_, lowest.row(0), scattered, near_lowest, near_leads;
    return all;
}

void Cell::choose(const Points& candidates, const Process& process, const Samples& samples, const Aim& aim,
                  Index round_size) {
    Forecast forecast = process.forecast(candidates);
    bound_ = process.value(forecast.lower(aim.deviations).minCoeff());

    // Each point of a round is the lowest candidate at so many standard deviations, in turn: few to refine the best,
    // more to explore. With a target, the number that just reaches it picks the point most likely to.
    std::array<double, 4> deviations{1, 2, 3, 4};
    if (aim.closing) deviations = {0.4, 0.8, 1.2, 1.6};
    if (aim.target) {
        acquisition_ = deviations_above(forecast, process.figure(*aim.target));
        const double reach = std::clamp(acquisition_, 0.0, aim.deviations);
        deviations = {0.8 * reach, reach, reach, std::max(1.5 * reach, 2.0)};
    } else acquisition_ = process.value(forecast.lower(1).minCoeff());

    std::vector<Index> chosen;
    Eigen::ArrayXf barred = Eigen::ArrayXf::Zero(candidates.rows());
    for (Index left = candidates.rows(); left > 0 && std::ssize(chosen) < lead_count; --left) {
        Index index = 0;
        (forecast.lower(deviations[chosen.size() % deviations.size()]) + barred).minCoeff(&index);
        barred[index] = std::numeric_limits<float>::infinity();
        if (samples.has(candidates.row(index))) continue;
        chosen.push_back(index);
        if (std::ssize(chosen) <= round_size) forecast.suppose(index);
    }
    leads_ = candidates(chosen, Eigen::placeholders::all);
    next_round_ = leads_.topRows(std::min(round_size, leads_.rows()));
}

} // namespace fovea::kriging
