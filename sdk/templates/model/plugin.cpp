#include <fovea/model.hpp>

/// Calls an eye diseased if enough of it is bright yellow, as exudates are. Put your own inference in `forward`.
struct MyPlugin {
    struct Options {
        double threshold = 0.2;
    };

    /// The keys of this plugin's table in a config. Fovea checks them, and `fovea describe` shows them.
    static void declare(fovea::Params<Options>& params) {
        params.about("Finds disease by its yellow spots");
        params.add("threshold", &Options::threshold, "Percentage of yellow pixels that means disease")
            .range(0.0, 100.0);
    }

    /// Fovea fits each photograph to this size. With one output and `.output = "score"`, a model is a detector.
    fovea::ModelInfo info() const {
        return {.outputs = 2, .size = {64, 64}, .classes = {"normal", "dr"}, .output = "logits", .fit = "stretch"};
    }

    /// Writes a row of `outputs` for each image, from that image alone. Images are RGB in 0..1, not normalised.
    void forward(fovea::ConstBatch images, std::span<float> outputs) const {
        for (int i = 0; i < images.count; ++i) {
            outputs[2 * i] = 0;
            outputs[2 * i + 1] = static_cast<float>(yellow_percentage(images[i]) - options.threshold);
        }
    }

    static double yellow_percentage(fovea::ConstImage image) {
        double yellow = 0;
        for (int y = 0; y < image.height; ++y)
            for (int x = 0; x < image.width; ++x)
                if (image(1, y, x) - image(2, y, x) > 0.4F) ++yellow;
        return 100 * yellow / static_cast<double>(image.extent().area());
    }

    Options options;
};

FOVEA_MODEL(MyPlugin, "my-plugin")
