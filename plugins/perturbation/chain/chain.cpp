#include <fovea/perturbation.hpp>
#include <fovea/random.hpp>

#include <algorithm>

namespace {

using namespace fovea;

/// Its steps in order, over the product of their boxes.
class Chain {
public:
    struct Options {
        std::vector<Value> steps;
    };

    static void declare(Params<Options>& params) {
        params.about("Several perturbations in a row, searched together");
        params.plugins("steps", &Options::steps, "perturbation", "The perturbations, in the order applied").required();
    }

    Chain(const Options& options, Host host) {
        for (const Value& step : options.steps) steps_.emplace_back(host, step);
    }

    /// A name that repeats gets its step's as a prefix, "vignette.falloff"; if that repeats too, "vignette2.falloff".
    Box box() const {
        std::map<std::string, int> uses;
        std::map<std::string, int> steps_named;
        for (const Perturbation& step : steps_) {
            ++steps_named[name_of(step)];
            for (const Parameter& parameter : step.box()) ++uses[parameter.name];
        }
        Box box;
        std::map<std::string, int> seen;
        for (const Perturbation& step : steps_) {
            const std::string name = name_of(step);
            const std::string prefix = name + (steps_named[name] > 1 ? std::to_string(++seen[name]) : "") + '.';
            for (const Parameter& parameter : step.box())
                box.emplace_back(parameter).name.insert(0, uses[parameter.name] > 1 ? prefix : "");
        }
        return box;
    }

    bool smooth() const { return std::ranges::all_of(steps_, &Perturbation::smooth); }

    void apply(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        // The steps write to `out` and `spare` in turn, so that the last one writes to `out`.
        Picture spare(steps_.size() > 1 ? in.extent() : Extent{});
        Random seeds(seed);
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            const Image target = (steps_.size() - i) % 2 == 1 ? out : spare.view();
            const std::size_t count = steps_[i].box().size();
            steps_[i].apply(in, theta.first(count), seeds.bits(), target);
            theta = theta.subspan(count);
            in = target;
        }
    }

private:
    static std::string name_of(const Perturbation& step) { return step.options()["name"].value_or(step.type()); }

    std::vector<Perturbation> steps_;
};

} // namespace

FOVEA_PERTURBATION(Chain, "chain")
