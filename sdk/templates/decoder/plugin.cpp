#include <fovea/decoder.hpp>

#include <sstream>

/// A made-up camera format: the word EYE, the width, the height, and then a grey level from 0 to 255 for each pixel.
struct MyPlugin {
    struct Options {};

    /// Files with this extension are listed as images, and a file that starts with these bytes comes here.
    static void declare(fovea::Params<Options>& params) {
        params.about("Grey images as text");
        params.files({"*.eye"});
        params.signature("455945"); // EYE
    }

    /// Throw an InputError unless the whole image is there; Fovea adds the file's name. Many threads call this at once.
    fovea::Raster decode(std::string_view bytes) const {
        std::istringstream words{std::string(bytes)};
        std::string mark;
        int width = 0;
        int height = 0;
        if (!(words >> mark >> width >> height)) throw fovea::InputError("it has no size\nexport the image again");
        fovea::Raster raster(height, width, 8);
        for (std::size_t pixel = 0; pixel < raster.extent.area(); ++pixel) {
            unsigned level = 0;
            if (!(words >> level) || level > 255) throw fovea::InputError("a pixel is missing or over 255");
            for (std::size_t channel = 0; channel < 3; ++channel) raster.set(3 * pixel + channel, level, 255);
        }
        return raster;
    }
};

FOVEA_DECODER(MyPlugin, "my-plugin")
