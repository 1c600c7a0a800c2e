#include <fovea/optimizer.hpp>
#include <fovea/random.hpp>

#include <boost/random/sobol.hpp>
#include <fmt/format.h>

namespace {

/// A power of two, so that each round of Sobol points is evenly spread in itself.
constexpr std::size_t round_size = 32;

class Sampler {
public:
    Sampler(const fovea::Problem& problem, bool sobol) : dimensions_(problem.dimensions), random_(problem.seed) {
        if (!sobol) return;
        if (dimensions_ > boost::random::default_sobol_table::max_dimension)
            throw fovea::InputError(
                fmt::format("a Sobol sequence cannot fill {} dimensions\nset sequence = \"uniform\"", dimensions_));
        sobol_.emplace(dimensions_);
        for (std::size_t axis = 0; axis < dimensions_; ++axis) shift_.push_back(random_.bits());
    }

    std::vector<double> ask() {
        std::vector<double> points(round_size * dimensions_);
        for (double& coordinate : points) coordinate = sobol_ ? next_sobol() : random_.uniform();
        return points;
    }

    void tell(std::span<const double> /*values*/) {}

private:
    /// A digital shift makes the sequence depend on the seed, and keeps it even. Boost's sequence leaves out the
    /// origin, without which no power of two of its points is even, so that comes first.
    double next_sobol() {
        const std::uint64_t bits = drawn_ < dimensions_ ? 0 : (*sobol_)();
        return static_cast<double>((bits ^ shift_[drawn_++ % dimensions_]) >> 11U) * 0x1p-53;
    }

    std::size_t dimensions_;
    fovea::Random random_;
    std::optional<boost::random::sobol> sobol_;
    std::vector<std::uint64_t> shift_;
    std::size_t drawn_ = 0;
};

/// The baseline that any search must beat.
struct RandomSearch {
    struct Options {
        std::string sequence = "uniform";
    };
    static constexpr bool tolerant = true;

    static void declare(fovea::Params<Options>& params) {
        params.about("Random samples of the box; it has no lower bound, so it never says robust");
        params
            .add("sequence", &Options::sequence, "Independent samples, or a shifted Sobol sequence, which is more even")
            .choices({"uniform", "sobol"});
    }

    Sampler begin(const fovea::Problem& problem) const { return {problem, options.sequence == "sobol"}; }

    Options options;
};

} // namespace

FOVEA_OPTIMIZER(RandomSearch, "random")
