#include "graph.hpp"
#include "numerics/box/given_box.hpp"
#include "weights/onnx_file.hpp"

#include <fovea/perturbation.hpp>

namespace fovea::onnx {
namespace {

std::vector<double> centre_of(const Box& box) {
    return theta_at(box, std::vector(box.size(), 0.5));
}

/// A perturbation that was written in Python and exported. The graph never sees the strength, so the boxes nest.
class Onnx {
public:
    struct Options : box::GivenBox {
        std::filesystem::path path;
    };

    static void declare(Params<Options>& params) {
        params.about("Your own forward(image, parameters), exported to ONNX");
        params.add("path", &Options::path, "The ONNX file").required();
        Options::declare_box(params);
    }

    Onnx(const Options& options, Host host)
        : box_(options.scaled()), smooth_(options.smooth), moves_(options.moves == true),
          graph_(options.path, centre_of(box_)) {
        for (const auto& file : weights::external_data_of(options.path)) host.depend_on(file);
    }

    Box box() const { return box_; }
    bool nested() const { return true; }
    bool smooth() const { return smooth_; }

    void apply(ConstImage in, std::span<const double> theta, Image out) const { graph_.apply(in, theta, out); }

    bool moves() const { return moves_; }
    void move(const Motion& motion, Image out) const { apply(motion.planes, motion.theta, out); }

private:
    Box box_;
    bool smooth_;
    bool moves_;
    ImageGraph graph_;
};

} // namespace
} // namespace fovea::onnx

FOVEA_PERTURBATION(fovea::onnx::Onnx, "onnx")
