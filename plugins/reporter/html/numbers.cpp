#include "numbers.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fovea::html {
namespace {

std::string fixed(double value, int decimals) {
    const double scale = std::pow(10, decimals);
    return fmt::format("{:.{}f}", std::round(value * scale) / scale + 0.0, decimals); // adding 0 turns -0 into 0
}

std::string with_thousands(std::string digits) {
    const std::size_t first = digits.starts_with('-') ? 1 : 0;
    for (std::size_t end = digits.size(); end > first + 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

std::string scientific(double value) {
    std::string text = fmt::format("{:.1e}", value);
    const std::size_t exponent = text.find('e') + 2;
    return text[exponent] == '0' ? text.erase(exponent, 1) : text;
}

} // namespace

int decimals_for(std::span<const double> values, int most) {
    int decimals = 0;
    for (const double value : values) {
        while (decimals < most) {
            const double scaled = value * std::pow(10, decimals);
            if (!(std::abs(scaled - std::round(scaled)) > 2e-7 * std::abs(scaled))) break; // as exact as a float
            ++decimals;
        }
    }
    return decimals;
}

std::string format_number(double value, std::string_view format, int decimals) {
    if (std::isnan(value)) return "";
    if (std::isinf(value)) return value > 0 ? "∞" : "-∞";
    if (format == "percent") {
        if (value > 0 && value < 0.0005) return "<0.1%";
        return value < 1 && value >= 0.9995 ? ">99.9%" : fixed(100 * value, 1) + '%';
    }
    if (format == "integer") return with_thousands(fixed(value, 0));
    const double size = std::abs(value);
    return size > 0 && (size < 0.001 || size >= 1e9) ? scientific(value) : fixed(value, decimals);
}

} // namespace fovea::html
