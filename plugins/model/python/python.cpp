#include "io/remote_model.hpp"
#include "weights/output_kind.hpp"

#include <fovea/preprocess.hpp>

#include <algorithm>

namespace fovea::python {
namespace {

Channel& channel() {
    static Channel channel("FOVEA_MODEL_CHANNEL");
    return channel;
}

/// R, G and B pixel by pixel, as Pillow and OpenCV hold a photograph.
std::vector<std::uint8_t> bytes_of(ConstImage image) {
    std::vector<std::uint8_t> bytes(image.size());
    for (int c = 0; c < ConstImage::channels; ++c) {
        const std::span<const float> plane = image.plane(c);
        for (std::size_t i = 0; i < plane.size(); ++i)
            bytes[3 * i + c] = static_cast<std::uint8_t>(std::min(std::max(0.0F, 255 * plane[i] + 0.5F), 255.0F));
    }
    return bytes;
}

/// A model that lives in the Python process which started this one.
class LiveModel : public RemoteModel {
public:
    struct Options : ModelOptions {
        std::string object;
        std::string layout;
        std::string preprocess;
    };

    static void declare(Params<Options>& params) {
        params.about("A fovea.Model: a PyTorch module or any function, in the Python process that calls fovea.run");
        params.add("object", &Options::object, "Which one; fovea.run fills this in").required();
        params.add("layout", &Options::layout, "Order of the input's axes").choices({"nchw", "nhwc"});
        params.add("preprocess", &Options::preprocess,
                   "A hash of what its preprocessing does; fovea.run fills this in");
    }

    LiveModel(const Options& options, Host host)
        : RemoteModel(channel(), host, table_of(options)), info_(opened()["info"].as<ModelInfo>()) {
        info_.output = options.output;
        if (!options.problem.empty() || options.output == "score") info_.problem = options.problem;
        info_.output = weights::output_kind(host, info_, opened()["trial"].as<std::vector<float>>(),
                                            [this](ConstBatch images, std::span<float> out) { forward(images, out); });
        if (!options.preprocess.empty()) info_.fit = FOVEA_PREPROCESS_FIT;
    }

    ModelInfo info() const { return info_; }

    bool offers(std::string_view id) const { return opened()[id == FOVEA_GRADIENT_ID ? "gradient" : "layers"] == true; }

    void preprocess(ConstImage photograph, Image out) const {
        const std::vector<std::uint8_t> bytes = bytes_of(photograph);
        call("preprocess", {}, {{std::span(bytes), {photograph.height, photograph.width, 3}}}, {out});
    }

private:
    static Value table_of(const Options& options) {
        ModelInfo given;
        given.override_with(options);
        Value table = given;
        return table.set("object", options.object).set("layout", options.layout).set("preprocess", options.preprocess);
    }

    ModelInfo info_;
};

} // namespace
} // namespace fovea::python

FOVEA_PREPROCESSING_MODEL(fovea::python::LiveModel, "python")
