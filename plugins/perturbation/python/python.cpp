#include "io/channel.hpp"
#include "numerics/box/given_box.hpp"

namespace fovea::python {
namespace {

Channel& channel() {
    static Channel channel("FOVEA_PERTURBATION_CHANNEL");
    return channel;
}

/// A function that lives in the Python process which started this one; see sdk/python/fovea/_perturbation.py.
class LivePerturbation {
public:
    struct Options : box::GivenBox {
        std::string object;
        std::string behaviour;
    };

    static void declare(Params<Options>& params) {
        params.about("A fovea.Perturbation: a function in the Python process that calls fovea.run");
        params.add("object", &Options::object, "Its name and a hash of what it does; fovea.run fills this in")
            .required();
        params.add("behaviour", &Options::behaviour, "What it gives for fixed images; fovea.run fills this in");
        Options::declare_box(params);
    }

    LivePerturbation(const Options& options, Host host)
        : host_(host), box_(options.scaled()), smooth_(options.smooth), moves_(options.moves == true),
          handle_(channel().call(
              host, "open", Value::table({{"object", options.object}, {"behaviour", options.behaviour}}))["handle"]) {}

    Box box() const { return box_; }
    bool nested() const { return true; }
    bool smooth() const { return smooth_; }

    void apply(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) const {
        Value point = Value::table();
        for (std::size_t i = 0; i < box_.size(); ++i) point.append(box_[i].name, theta[i]);
        // NumPy's older generators take 32 bits.
        const Value arguments =
            Value::table({{"handle", handle_}, {"point", point}, {"seed", static_cast<std::uint32_t>(seed)}});
        channel().call(host_, "apply", arguments, {in}, {out});
    }

    bool moves() const { return moves_; }
    void move(const Motion& motion, Image out) const { apply(motion.planes, motion.theta, motion.seed, out); }

private:
    Host host_;
    Box box_;
    bool smooth_;
    bool moves_;
    Value handle_;
};

} // namespace
} // namespace fovea::python

FOVEA_PERTURBATION(fovea::python::LivePerturbation, "python")
