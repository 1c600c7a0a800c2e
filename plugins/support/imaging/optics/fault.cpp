#include "imaging/optics/fault.hpp"

#include <fovea/perturbation.hpp>

#include <algorithm>

namespace fovea::optics {
namespace {

class FaultPlugin {
public:
    struct Options {
        double strength = 0.5;
        std::optional<Range> first, second, third, fourth;
    };

    static void declare(Params<Options>& params) {
        params.about(fault.about);
        params.add("strength", &Options::strength, "0 changes nothing, 0.25 is mild, 0.5 moderate and 1 severe")
            .range(0, 1);
        for (std::size_t i = 0; i < fault.parameters.size(); ++i) {
            const FaultParameter& parameter = fault.parameters[i];
            params.add(parameter.name, given.at(i), parameter.help).range(parameter.limits[0], parameter.limits[1]);
        }
    }

    explicit FaultPlugin(const Options& options) {
        for (const FaultParameter& parameter : fault.parameters) {
            const auto scaled = [&](double end) {
                return std::lerp(parameter.neutral.value_or(end), end, options.strength);
            };
            const Range range = (options.*given.at(box_.size()))
                                    .value_or(Range{scaled(parameter.range[0]), scaled(parameter.range[1])});
            box_.push_back({parameter.name, range.low, range.high, parameter.unit});
        }
        if (!is_neutral(furthest())) return;
        // Where a fault lies is not worth a search if there is none.
        for (std::size_t i = 0; i < box_.size(); ++i)
            if (!(options.*given.at(i))) box_[i].low = box_[i].high = box_[i].centre();
    }

    Box box() const { return box_; }
    bool nested() const { return true; }
    bool smooth() const { return fault.smooth; }
    std::string default_stage() const { return "camera"; }

    std::string in_words() const {
        std::vector<double> most = furthest();
        if (is_neutral(most)) return "as it was taken";
        for (double& value : most) value = std::abs(value);
        return fault.in_words(most);
    }

    void apply(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        if (is_neutral(theta)) std::ranges::copy(in.values(), out.data);
        else fault.apply(in, theta, seed, out);
    }

    bool moves() const { return fault.hide != nullptr; }
    void move(const Motion& motion, Image out) const {
        if (is_neutral(motion.theta)) std::ranges::copy(motion.planes.values(), out.data);
        else fault.hide(motion.in, motion.theta, motion.planes, out);
    }

private:
    static constexpr std::array given{&Options::first, &Options::second, &Options::third, &Options::fourth};

    static bool is_neutral(std::span<const double> theta) {
        return std::ranges::equal(fault.parameters, theta, [](const FaultParameter& parameter, double value) {
            return parameter.neutral.value_or(value) == value;
        });
    }

    std::vector<double> furthest() const {
        std::vector<double> ends;
        ends.reserve(box_.size());
        for (const Parameter& side : box_)
            ends.push_back(side.centre() < fault.parameters[ends.size()].neutral.value_or(0) ? side.low : side.high);
        return ends;
    }

    Box box_;
};

} // namespace
} // namespace fovea::optics

FOVEA_PERTURBATION(fovea::optics::FaultPlugin, fovea::optics::fault.name)
