// Lets the long tests give a model the very tensor that they give PyTorch.
//
//   drive-model TABLE forward | features LAYER | gradient LAYER OUTPUT   < images > result
//
// TABLE is the model's, as JSON. Images and result are raw float32. The gradient is that of the output numbered OUTPUT.
#include "io/json.hpp"
#include "kernel/core/host/services.hpp"
#include "kernel/tools/console.hpp"
#include "kernel/tools/process.hpp"

#include <fovea/model.hpp>

#include <iostream>

namespace {

std::vector<float> read_images(fovea::Extent extent) {
    std::vector<float> values;
    std::vector<float> image(3 * extent.area());
    while (std::cin.read(reinterpret_cast<char*>(image.data()), image.size() * sizeof(float)))
        values.insert(values.end(), image.begin(), image.end());
    return values;
}

std::vector<float> drive(const fovea::Model& model, const std::vector<std::string>& arguments) {
    const fovea::Extent size = model.info().size;
    const std::vector<float> values = read_images(size);
    const fovea::ConstBatch images{values.data(), static_cast<int>(values.size() / 3 / size.area()), size.height,
                                   size.width};
    if (arguments.at(0) == "features") return model.features(images, {arguments.at(1)}).front();

    const int width = model.info().outputs;
    std::vector<float> outputs(images.count * width);
    if (arguments.at(0) == "gradient") {
        for (int i = 0; i < images.count; ++i) outputs.at(i * width + std::stoi(arguments.at(2))) = 1;
        return model.gradient(images, outputs, arguments.at(1)).gradient;
    }
    model.forward(images, outputs);
    return outputs;
}

} // namespace

int main(int count, char** arguments) try {
    using namespace fovea::kernel;
    if (count < 3) throw fovea::Error("usage: drive-model TABLE forward | features LAYER | gradient LAYER OUTPUT");
    tune_process();
    Console console{std::cerr, false, false};
    const Catalogue catalogue{{FOVEA_PLUGIN_DIR}};
    Services services{catalogue, console, available_threads()};
    const fovea::Model model(services.host(), fovea::files::parse_json(arguments[1], "TABLE"));
    const std::vector<float> result = drive(model, {arguments + 2, arguments + count});
    std::cout.write(reinterpret_cast<const char*>(result.data()), result.size() * sizeof(float));
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
