// A perturbation plugin has, besides what plugin.hpp asks for:
//
//   fovea::Box box() const;
//   void apply(fovea::ConstImage in, std::span<const double> theta, fovea::Image out) const;
//
// If it draws random numbers, `apply` takes a `std::uint64_t seed` before `out`. It may add
// `bool nested() const` (false without), `bool smooth() const` (true without), `std::string default_stage() const`
// ("model" without) and `std::string in_words() const`; see abi/perturbation.h. One whose stage is "both" also has
// `apply_at_camera` and `apply_at_model`, which take what `apply` does, with the seed.
//
// One that moves or hides pixels says where they go, and with `bool moves() const` may deny that for an instance:
//
//   void move(const fovea::Motion& motion, fovea::Image out) const { apply(motion.planes, motion.theta, out); }
#pragma once

#include <fovea/abi/perturbation.h>
#include <fovea/image.hpp>
#include <fovea/plugin.hpp>

#include <bit>
#include <charconv>
#include <cmath>

namespace fovea {

/// One side of a box. It is fixed if `low == high`.
struct Parameter {
    std::string name;
    double low = 0;
    double high = 0;
    std::string unit = {};
    std::optional<Range> whole = {}; ///< if a symmetry lets the box be narrower than what it stands for

    bool fixed() const { return low == high; }
    double centre() const { return (low + high) / 2; }

    FOVEA_RECORD(Parameter, name, low, high, unit, whole)
};

using Box = std::vector<Parameter>;

/// How many parameters are not fixed: the dimension of the cube that an optimizer sees.
inline std::size_t dimensions(const Box& box) {
    std::size_t free = 0;
    for (const Parameter& parameter : box) free += parameter.fixed() ? 0 : 1;
    return free;
}

/// The value of every parameter at a point of the unit cube.
inline std::vector<double> theta_at(const Box& box, std::span<const double> point) {
    std::vector<double> theta;
    theta.reserve(box.size());
    std::size_t axis = 0;
    for (const Parameter& parameter : box)
        theta.push_back(parameter.fixed() ? parameter.low : std::lerp(parameter.low, parameter.high, point[axis++]));
    return theta;
}

/// The words for a perturbation that has none of its own: "changed by vignette at strength 0.2".
inline std::string changed_by(const std::string& name, const Value& strength) {
    if (!strength.is_number()) return "changed by " + name;
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), strength.number()).ptr;
    return "changed by " + name + " at strength " + std::string(digits.data(), end);
}

/// What `move` is given; see `fovea_motion`.
struct Motion {
    ConstImage planes; ///< to be moved as `in` is
    ConstImage in;
    std::span<const double> theta;
    std::uint64_t seed = 0;
    std::string part = {}; ///< "camera" or "model" for one part of a perturbation that acts at both
};

/// A perturbation, as its user sees it.
class Perturbation : public Instance {
public:
    Perturbation(Host host, const Value& table)
        : Instance(host, "perturbation", table),
          functions_(need<fovea_perturbation>(FOVEA_PERTURBATION_ID, "perturbation")),
          description_(call(functions_->describe)), box_(description_["box"].as<Box>()) {
        for (const Parameter& parameter : box_)
            if (!std::isfinite(parameter.high - parameter.low) || parameter.low > parameter.high)
                throw Error(title() + " gives no valid range for \"" + parameter.name + '"');
        // A plugin may have a parameter of its own that is called `stage`.
        const Value& given = options()["stage"];
        const Value& stage = given == "camera" || given == "model" ? given : description_["stage"];
        at_camera_ = stage == "camera";
        if (stage == "both") stages_ = need<fovea_stages>(FOVEA_STAGES_ID, "parts for its two stages");
    }

    const Box& box() const { return box_; }
    bool nested() const { return description_["nested"].value_or(false); }
    bool smooth() const { return description_["smooth"].value_or(true); }
    /// Whether it acts before the photograph is fitted to the model, and whether after. A chain may do both.
    bool at_camera() const { return at_camera_ || stages_ != nullptr; }
    bool at_model() const { return !at_camera_; }

    /// Completes "the photograph is".
    std::string words() const {
        return description_["words"].value_or(changed_by(options()["name"].value_or(type()), options()["strength"]));
    }

    /// All of it, whatever its stage. Many threads may call this at once. `out` must not overlap `in`.
    void apply(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        apply_with(functions_->apply, in, theta, seed, out);
    }
    /// Its part at a stage where it acts.
    void apply_at_camera(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        apply_with(stages_ != nullptr ? stages_->apply_at_camera : functions_->apply, in, theta, seed, out);
    }
    void apply_at_model(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        apply_with(stages_ != nullptr ? stages_->apply_at_model : functions_->apply, in, theta, seed, out);
    }

    /// Whether it moves or hides pixels, and so has `move`.
    bool moves() const { return find<fovea_motion>(FOVEA_MOTION_ID) != nullptr; }
    /// Many threads may call this at once. `out` must not overlap the motion's images.
    void move(const Motion& motion, Image out) const {
        call(need<fovea_motion>(FOVEA_MOTION_ID, "account of where its pixels go")->move,
             detail::Tensor(motion.in).get(), motion.theta.data(), motion.theta.size(), motion.seed,
             stages_ != nullptr ? motion.part.c_str() : "", detail::Tensor(motion.planes).get(),
             detail::Tensor(out).get());
    }

private:
    void apply_with(decltype(fovea_perturbation::apply) function, ConstImage in, std::span<const double> theta,
                    std::uint64_t seed, Image out) const {
        if (theta.size() != box_.size() || in.extent() != out.extent())
            throw Error(title() + " was given the wrong number of parameters, or images of two sizes");
        call(function, detail::Tensor(in).get(), theta.data(), theta.size(), seed, detail::Tensor(out).get());
        // A network's ReLU can swallow NaN, and the garbage would then pass for a robust answer.
        if (!all_finite(out.values())) throw Error(title() + " gives an image with NaN or infinity in it");
    }

    /// It looks at the exponents, in blocks of a fixed length, because that form vectorises with any flags.
    static bool all_finite(std::span<const float> values) {
        constexpr std::size_t block = 256;
        const auto overflow = [](float value) {
            return (std::bit_cast<std::uint32_t>(value) & 0x7f800000U) + 0x00800000U;
        };
        std::uint32_t seen = 0;
        for (; values.size() >= block; values = values.subspan(block))
            for (std::size_t i = 0; i < block; ++i) seen |= overflow(values[i]);
        for (const float value : values) seen |= overflow(value);
        return (seen & 0x80000000U) == 0;
    }

    const fovea_perturbation* functions_;
    Value description_;
    Box box_;
    const fovea_stages* stages_ = nullptr; ///< if it acts at both
    bool at_camera_ = false;               ///< and only there
};

namespace detail {

template <class Plugin> struct PerturbationExport {
    static fovea_status describe(void* self, const fovea_reply* reply) {
        return guard(reply, [&] {
            const auto& plugin = self_as<Plugin>(self);
            Value description = Value::table({{"box", plugin.box()}});
            if constexpr (requires { plugin.nested(); }) description.set("nested", plugin.nested());
            if constexpr (requires { plugin.smooth(); }) description.set("smooth", plugin.smooth());
            if constexpr (requires { plugin.default_stage(); }) description.set("stage", plugin.default_stage());
            if constexpr (requires { plugin.in_words(); }) description.set("words", plugin.in_words());
            send(reply, description);
        });
    }

    static fovea_status apply(void* self, const fovea_tensor* in, const double* values, std::size_t count,
                              std::uint64_t seed, const fovea_tensor* out, const fovea_reply* reply) {
        return guard(reply, [&] {
            const auto& plugin = self_as<Plugin>(self);
            const std::span theta(values, count);
            const ConstImage image = image_of(in);
            if constexpr (requires { plugin.apply(image, theta, seed, Image{}); })
                plugin.apply(image, theta, seed, image_of(out));
            else plugin.apply(image, theta, image_of(out));
        });
    }

    template <auto Part>
    static fovea_status apply_part(void* self, const fovea_tensor* in, const double* values, std::size_t count,
                                   std::uint64_t seed, const fovea_tensor* out, const fovea_reply* reply) {
        return guard(reply, [&] { (self_as<Plugin>(self).*Part)(image_of(in), {values, count}, seed, image_of(out)); });
    }

    static fovea_status move(void* self, const fovea_tensor* in, const double* values, std::size_t count,
                             std::uint64_t seed, const char* part, const fovea_tensor* planes, const fovea_tensor* out,
                             const fovea_reply* reply) {
        return guard(reply, [&] {
            self_as<Plugin>(self).move({image_of(planes), image_of(in), {values, count}, seed, part}, image_of(out));
        });
    }

    static bool moves([[maybe_unused]] void* self) {
        if constexpr (requires { &Plugin::moves; }) return self == nullptr || self_as<Plugin>(self).moves();
        else return true;
    }

    static const void* functions([[maybe_unused]] void* self, const char* id) {
        if constexpr (requires(const Plugin& plugin, const Motion& motion) { plugin.move(motion, Image{}); }) {
            static constexpr fovea_motion motion{sizeof(fovea_motion), move};
            if (std::string_view(id) == FOVEA_MOTION_ID) return moves(self) ? &motion : nullptr;
        }
        if constexpr (requires { &Plugin::apply_at_camera; }) {
            static constexpr fovea_stages stages{sizeof(fovea_stages), apply_part<&Plugin::apply_at_camera>,
                                                 apply_part<&Plugin::apply_at_model>};
            if (std::string_view(id) == FOVEA_STAGES_ID) return &stages;
        }
        static constexpr fovea_perturbation table{sizeof(fovea_perturbation), describe, apply};
        return std::string_view(id) == FOVEA_PERTURBATION_ID ? &table : nullptr;
    }
};

} // namespace detail
} // namespace fovea

#define FOVEA_PERTURBATION(Class, name)                                                                                \
    FOVEA_PLUGIN(Class, ::fovea::detail::PerturbationExport<Class>::functions, "perturbation", name)
