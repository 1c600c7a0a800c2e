#include "imaging/optics/words.hpp"

#include <fmt/base.h>

#include <iterator>

namespace fovea::optics {

std::string rounded(double number) {
    std::string text;
    if (number < 10) fmt::format_to(std::back_inserter(text), "{:.2g}", number);
    else fmt::format_to(std::back_inserter(text), "{:.0f}", number);
    return text;
}

std::string percent(double share) {
    return rounded(100 * share) + '%';
}

} // namespace fovea::optics
