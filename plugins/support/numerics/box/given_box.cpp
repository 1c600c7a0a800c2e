#include "numerics/box/given_box.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::box {
namespace {

Parameter at_strength(const Side& side, double strength) {
    const auto& [name, range, neutral, unit] = side;
    if (!neutral) return {name, range.low, range.high, unit};
    if (*neutral < range.low || *neutral > range.high)
        throw InputError(fmt::format("the neutral value of \"{}\", {}, is outside its range of {} to {}\n"
                                     "widen the range, or leave `neutral` out",
                                     name, *neutral, range.low, range.high));
    return {name, std::lerp(*neutral, range.low, strength), std::lerp(*neutral, range.high, strength), unit};
}

} // namespace

void Side::declare(Params<Side>& params) {
    params.add("name", &Side::name, "What the results call it").required();
    params.add("range", &Side::range, "Its range at strength 1; one number fixes it").required();
    params.add("neutral", &Side::neutral,
               "The value that changes nothing; without it, the range is the same at any strength");
    params.add("unit", &Side::unit, "For the report, such as degrees");
}

Box GivenBox::scaled() const {
    if (strength && std::ranges::none_of(box, [](const Side& side) { return side.neutral.has_value(); }))
        throw InputError("`strength` has nothing to scale\n"
                         "give a parameter of the box its `neutral` value, the one that changes nothing");
    Box parameters;
    for (const Side& side : box) {
        if (side.name.empty() || std::ranges::count(box, side.name, &Side::name) > 1)
            throw InputError(
                fmt::format("the box cannot call a parameter \"{}\"\ngive each a name of its own", side.name));
        parameters.push_back(at_strength(side, strength.value_or(1)));
    }
    return parameters;
}

} // namespace fovea::box
