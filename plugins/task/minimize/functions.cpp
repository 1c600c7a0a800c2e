#include "functions.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace fovea::minimize {
namespace {

using Point = std::span<const double>;

double square(double x) {
    return x * x;
}

template <std::size_t Wells> double shekel(Point x) {
    constexpr std::array<std::array<double, 4>, 10> centres{{{4, 4, 4, 4},
                                                             {1, 1, 1, 1},
                                                             {8, 8, 8, 8},
                                                             {6, 6, 6, 6},
                                                             {3, 7, 3, 7},
                                                             {2, 9, 2, 9},
                                                             {5, 5, 3, 3},
                                                             {8, 1, 8, 1},
                                                             {6, 2, 6, 2},
                                                             {7, 3.6, 7, 3.6}}};
    constexpr std::array widths{0.1, 0.2, 0.2, 0.4, 0.4, 0.6, 0.3, 0.7, 0.5, 0.5};
    double sum = 0;
    for (std::size_t well = 0; well < Wells; ++well) {
        double distance = widths[well];
        for (std::size_t axis = 0; axis < x.size(); ++axis) distance += square(x[axis] - centres[well][axis]);
        sum -= 1 / distance;
    }
    return sum;
}

template <std::size_t Axes> using Wells = std::array<std::array<double, Axes>, 4>;

template <std::size_t Axes> double hartmann(Point x, const Wells<Axes>& steepness, const Wells<Axes>& centres) {
    constexpr std::array depths{1.0, 1.2, 3.0, 3.2};
    double sum = 0;
    for (std::size_t well = 0; well < depths.size(); ++well) {
        double distance = 0;
        for (std::size_t axis = 0; axis < Axes; ++axis)
            distance += steepness[well][axis] * square(x[axis] - centres[well][axis]);
        sum -= depths[well] * std::exp(-distance);
    }
    return sum;
}

double hartmann3(Point x) {
    return hartmann<3>(
        x, {{{3, 10, 30}, {0.1, 10, 35}, {3, 10, 30}, {0.1, 10, 35}}},
        {{{0.3689, 0.1170, 0.2673}, {0.4699, 0.4387, 0.7470}, {0.1091, 0.8732, 0.5547}, {0.03815, 0.5743, 0.8828}}});
}

double hartmann6(Point x) {
    return hartmann<6>(
        x,
        {{{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}}},
        {{{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
          {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
          {0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
          {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}}});
}

double branin(Point x) {
    using std::numbers::pi;
    return square(x[1] - 5.1 * square(x[0] / (2 * pi)) + 5 * x[0] / pi - 6) + 10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) +
           10;
}

double goldstein_price(Point point) {
    const double x = point[0];
    const double y = point[1];
    return (1 + square(x + y + 1) * (19 - 14 * x + 3 * x * x - 14 * y + 6 * x * y + 3 * y * y)) *
           (30 + square(2 * x - 3 * y) * (18 - 32 * x + 12 * x * x + 48 * y - 36 * x * y + 27 * y * y));
}

double six_hump_camel(Point x) {
    const double u = square(x[0]);
    const double v = square(x[1]);
    return (4 - 2.1 * u + u * u / 3) * u + x[0] * x[1] + (4 * v - 4) * v;
}

double shubert(Point point) {
    double product = 1;
    for (const double x : point) {
        double sum = 0;
        for (int i = 1; i <= 5; ++i) sum += i * std::cos((i + 1) * x + i);
        product *= sum;
    }
    return product;
}

double sine_product(Point x) {
    return (std::sin(13 * x[0]) * std::sin(27 * x[0]) + 1) / 2;
}

double schwefel(Point point) {
    double sum = 0;
    for (const double x : point) sum += 418.9829 - x * std::sin(std::sqrt(std::abs(x)));
    return sum;
}

std::vector<Function> functions() {
    const auto cube = [](std::size_t axes, double low, double high) { return std::vector(axes, Range{low, high}); };
    return {
        {"shekel5", cube(4, 0, 10), -10.15319968, shekel<5>},
        {"shekel7", cube(4, 0, 10), -10.40294057, shekel<7>},
        {"shekel10", cube(4, 0, 10), -10.53640982, shekel<10>},
        {"hartmann3", cube(3, 0, 1), -3.86278215, hartmann3},
        {"hartmann6", cube(6, 0, 1), -3.32236801, hartmann6},
        {"branin", {{-5, 10}, {0, 15}}, 0.39788736, branin},
        {"goldstein-price", cube(2, -2, 2), 3, goldstein_price},
        {"six-hump-camel", {{-3, 3}, {-2, 2}}, -1.03162845, six_hump_camel},
        {"shubert", cube(2, -10, 10), -186.7309088, shubert},
        {"sine-product", cube(1, 0, 1), 0.04292634, sine_product},
        {"schwefel3", cube(3, -500, 500), 3.8183e-5, schwefel},
    };
}

} // namespace

std::vector<double> Function::place(std::span<const double> point) const {
    std::vector<double> x(box.size());
    for (std::size_t axis = 0; axis < x.size(); ++axis) x[axis] = std::lerp(box[axis].low, box[axis].high, point[axis]);
    return x;
}

bool Function::solved_by(double value) const {
    return value - minimum < 1e-4 * (std::abs(minimum) < 1e-4 ? 1 : std::abs(minimum));
}

std::vector<std::string> function_names() {
    std::vector<std::string> names;
    for (const Function& function : functions()) names.push_back(function.name);
    return names;
}

Function function_named(const std::string& name) {
    for (const Function& function : functions())
        if (function.name == name) return function;
    throw InputError("there is no test function \"" + name + "\"\n`fovea describe minimize` lists them");
}

} // namespace fovea::minimize
