// The outermost edges along some rows and columns, and the ellipse that most of them lie on, by RANSAC (Fischler and
// Bolles, Communications of the ACM 24, 1981).
#include "imaging/rim.hpp"

#include <fovea/random.hpp>

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <bitset>
#include <numbers>

namespace fovea::imaging {
namespace {

constexpr int lines = 48;

struct Point {
    double y = 0;
    double x = 0;
};

/// How much the colour changes across each square of `cell` pixels along a row, from 0 to 1.
template <class Sample> std::vector<float> steps_along(const Pixels<Sample>& pixels, int y, int cell) {
    std::vector<std::array<float, 3>> colours(pixels.extent.width / cell);
    // Averaging the square's diagonal is enough to quieten noise.
    for (int i = 0; i < std::ssize(colours); ++i)
        for (int k = 0; k < cell; ++k)
            for (int c = 0; c < 3; ++c) colours[i][c] += pixels.at(y + k, i * cell + k)[c * pixels.channel];
    std::vector<float> steps(colours.size());
    for (std::size_t i = 1; i + 1 < steps.size(); ++i)
        for (int c = 0; c < 3; ++c)
            steps[i] = std::max(steps[i], std::abs(colours[i + 1][c] - colours[i - 1][c]) / (pixels.white * cell));
    return steps;
}

/// The place, in cells, of the first step that is sharp beside the line's sharpest.
std::optional<double> first_edge(const std::vector<float>& steps) {
    const float least = std::max(0.03F, 0.4F * std::ranges::max(steps));
    auto peak = std::ranges::find_if(steps, [&](float step) { return step >= least; }) - steps.begin();
    if (peak == std::ssize(steps)) return std::nullopt;
    while (steps[peak + 1] > steps[peak]) ++peak;
    return 0.5 + static_cast<double>(peak) +
           (steps[peak + 1] - steps[peak - 1]) / (steps[peak - 1] + steps[peak] + steps[peak + 1]);
}

template <class Sample> std::vector<Point> edges_of_rows(const Pixels<Sample>& pixels, int cell) {
    std::vector<Point> edges;
    for (int line = 0; line < lines; ++line) {
        const auto y = static_cast<int>((line + 0.5) * (pixels.extent.height - cell + 1) / lines);
        std::vector<float> steps = steps_along(pixels, y, cell);
        const std::optional<double> left = first_edge(steps);
        if (!left) continue;
        std::ranges::reverse(steps);
        edges.push_back({y + cell / 2.0, *left * cell});
        const double right = static_cast<double>(steps.size()) - *first_edge(steps);
        if (right > *left + 1) edges.push_back({y + cell / 2.0, right * cell});
    }
    return edges;
}

/// By least squares on x^2 + a y^2 + b x + c y + d = 0, where a circle has a = 1. Nothing unless it could be a camera's
/// field in this frame.
std::optional<Ellipse> ellipse_through(std::span<const Point> points, Extent frame, bool circle) {
    const double unit = std::min(frame.height, frame.width);
    Eigen::Matrix4d products = Eigen::Matrix4d::Zero();
    Eigen::Vector4d sums = Eigen::Vector4d::Zero();
    if (circle) products(0, 0) = sums[0] = 1e6;
    for (const Point& point : points) {
        const double y = point.y / unit;
        const double x = point.x / unit;
        const Eigen::Vector4d terms(y * y, x, y, 1);
        products += terms * terms.transpose();
        sums -= terms * x * x;
    }
    const Eigen::Vector4d factors = products.ldlt().solve(sums);
    const double x = -factors[1] / 2;
    const double y = -factors[2] / (2 * factors[0]);
    const double half_width = std::sqrt(x * x + factors[0] * y * y - factors[3]);
    const Ellipse found{y * unit, x * unit, half_width / std::sqrt(factors[0]) * unit, half_width * unit};
    const bool round = factors[0] > 0.25 && factors[0] < 4;
    const bool sized = half_width > 0.125 && found.half_width < std::max(frame.height, frame.width);
    const bool within = found.y > 0 && found.y < frame.height && found.x > 0 && found.x < frame.width;
    return round && sized && within ? std::optional(found) : std::nullopt;
}

/// Many ellipses fit one arc, so the points must follow most of the outline that lies within the frame.
bool follow_outline(std::span<const Point> points, const Ellipse& ellipse, Extent frame) {
    constexpr int sectors = 24;
    constexpr double sector = 2 * std::numbers::pi / sectors;
    std::bitset<sectors> followed;
    for (const Point& point : points) {
        const double angle =
            std::atan2((point.y - ellipse.y) / ellipse.half_height, (point.x - ellipse.x) / ellipse.half_width);
        followed.set((std::lround(angle / sector) + sectors) % sectors);
    }
    std::bitset<sectors> visible;
    for (int i = 0; i < sectors; ++i) {
        const double y = ellipse.y + ellipse.half_height * std::sin(i * sector);
        const double x = ellipse.x + ellipse.half_width * std::cos(i * sector);
        visible[i] = y > 0 && y < frame.height && x > 0 && x < frame.width;
    }
    return 4 * (followed & visible).count() >= 3 * visible.count();
}

/// The most edges that lie on one circle, or on one ellipse.
std::vector<Point> most_agreed(const std::vector<Point>& edges, Extent frame, bool circle) {
    const double tolerance = std::max(1.0, 0.006 * std::min(frame.height, frame.width));
    std::vector<Point> best;
    const auto consider = [&](std::span<const Point> points) {
        const std::optional<Ellipse> ellipse = ellipse_through(points, frame, circle);
        if (!ellipse) return;
        const auto lies_on = [&](const Point& edge) {
            return std::abs(ellipse->radius_at(edge.y, edge.x) - 1) * ellipse->half_width < tolerance;
        };
        if (std::ranges::count_if(edges, lies_on) <= std::ssize(best)) return;
        std::vector<Point> agreeing;
        std::ranges::copy_if(edges, std::back_inserter(agreeing), lies_on);
        if (follow_outline(agreeing, *ellipse, frame)) best = std::move(agreeing);
    };
    Random random(0);
    const int trials = circle ? 60 : 200;
    for (int trial = 0; trial < trials && 10 * best.size() < 9 * edges.size(); ++trial) {
        std::array<Point, 4> drawn;
        for (Point& point : drawn) point = edges[random.bits() % edges.size()];
        const std::size_t before = best.size();
        consider(drawn);
        if (best.size() > before) consider(best);
    }
    return best;
}

/// Where the frame cuts a circle off, an ellipse can follow its arc and some vessels too. So it must fit far better.
std::optional<Ellipse> outline_of(const std::vector<Point>& edges, Extent frame) {
    if (edges.size() < lines) return std::nullopt;
    const std::vector<Point> on_circle = most_agreed(edges, frame, true);
    const auto beats_circle = [&](const std::vector<Point>& points) {
        return 4 * points.size() > 5 * on_circle.size();
    };
    const std::vector<Point> on_ellipse = beats_circle(edges) ? most_agreed(edges, frame, false) : on_circle;
    const bool circle = !beats_circle(on_ellipse);
    const std::vector<Point>& best = circle ? on_circle : on_ellipse;
    return 5 * best.size() >= 2 * edges.size() ? ellipse_through(best, frame, circle) : std::nullopt;
}

} // namespace

template <class Sample> std::optional<Ellipse> rim(const Pixels<Sample>& pixels) {
    const int side = std::min(pixels.extent.height, pixels.extent.width);
    if (side < lines) return std::nullopt;
    const int cell = std::max(1, side / 160);
    std::vector<Point> edges = edges_of_rows(pixels, cell);
    constexpr int transposed = 5;
    for (const Point& edge : edges_of_rows(pixels.upright(transposed), cell)) edges.push_back({edge.x, edge.y});
    return outline_of(edges, pixels.extent);
}

template std::optional<Ellipse> rim(const Pixels<std::uint8_t>&);
template std::optional<Ellipse> rim(const Pixels<std::uint16_t>&);
template std::optional<Ellipse> rim(const Pixels<float>&);

} // namespace fovea::imaging
