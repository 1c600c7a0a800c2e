#include "numerics/box/steps.hpp"

#include <fovea/random.hpp>

#include <algorithm>

namespace {

using namespace fovea;

/// Its steps in order, over the product of their boxes.
class Chain {
public:
    struct Options : PerturbationOptions {
        std::vector<Value> steps;
    };

    static void declare(Params<Options>& params) {
        params.about("Several perturbations in a row, searched together");
        params.plugins("steps", &Options::steps, "perturbation", "The perturbations, in the order applied").required();
    }

    Chain(const Options& options, Host host) {
        for (const Value& table : options.steps) {
            const Perturbation& step = steps_.emplace_back(host, table);
            fovea::box::refuse_probability(step);
            if (!options.stage.empty() && step.options()["stage"] == (options.stage == "model" ? "camera" : "model"))
                throw InputError("its `stage` is not that of its step \"" + name_of(step) +
                                 "\"\nleave out one of them");
        }
        if (options.stage.empty()) at_camera_ = fovea::box::steps_at_camera(steps_);
        first_at_model_ = at_camera_ > 0 && steps_[at_camera_ - 1].at_model() ? at_camera_ - 1 : at_camera_;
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

    std::string default_stage() const {
        if (at_camera_ == 0) return "model";
        return first_at_model_ == steps_.size() ? "camera" : "both";
    }

    std::string in_words() const {
        std::string words;
        for (const Perturbation& step : steps_) words += (words.empty() ? "" : "; and then ") + step.words();
        return words;
    }

    void apply(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        apply_part("", in, theta, seed, out);
    }
    void apply_at_camera(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        apply_part("camera", in, theta, seed, out);
    }
    void apply_at_model(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        apply_part("model", in, theta, seed, out);
    }

    bool moves() const { return std::ranges::any_of(steps_, &Perturbation::moves); }

    /// Each step that moves pixels is shown the image as the steps before it left it.
    void move(const Motion& motion, Image out) const {
        std::vector<Step> steps = steps_of(motion.part, motion.theta, motion.seed);
        while (!steps.empty() && !steps.back().perturbation->moves()) steps.pop_back();
        std::ranges::copy(motion.planes.values(), out.data);
        Picture image(motion.in);
        for (const Step& step : steps) {
            if (step.perturbation->moves())
                step.perturbation->move({Picture(out), image, step.theta, step.seed, motion.part}, out);
            if (&step != &steps.back()) step.apply(motion.part, Picture(image), image);
        }
    }

private:
    /// One step at a point of the chain's box.
    struct Step {
        const Perturbation* perturbation;
        std::span<const double> theta;
        std::uint64_t seed;

        void apply(std::string_view part, ConstImage in, Image out) const {
            if (part == "camera") perturbation->apply_at_camera(in, theta, seed, out);
            else if (part == "model") perturbation->apply_at_model(in, theta, seed, out);
            else perturbation->apply(in, theta, seed, out);
        }
    };

    /// Those that act at the "camera" or at the "model", or else all.
    std::vector<Step> steps_of(std::string_view part, std::span<const double> theta, std::uint64_t seed) const {
        std::vector<Step> steps;
        Random seeds(seed);
        for (std::size_t i = 0; i < (part == "camera" ? at_camera_ : steps_.size()); ++i) {
            const Step step{&steps_[i], theta.first(steps_[i].box().size()), seeds.bits()};
            theta = theta.subspan(step.theta.size());
            if (part != "model" || i >= first_at_model_) steps.push_back(step);
        }
        return steps;
    }

    void apply_part(std::string_view part, ConstImage in, std::span<const double> theta, std::uint64_t seed,
                    Image out) const {
        const std::vector<Step> steps = steps_of(part, theta, seed);
        // The steps write to `out` and `spare` in turn, so that the last one writes to `out`.
        Picture spare(steps.size() > 1 ? in.extent() : Extent{});
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const Image target = (steps.size() - i) % 2 == 1 ? out : spare.view();
            steps[i].apply(part, in, target);
            in = target;
        }
    }

    static std::string name_of(const Perturbation& step) { return step.options()["name"].value_or(step.type()); }

    std::vector<Perturbation> steps_;
    std::size_t at_camera_ = 0; ///< how many steps
    std::size_t first_at_model_ = 0;
};

} // namespace

FOVEA_PERTURBATION(Chain, "chain")
