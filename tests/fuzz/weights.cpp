// safetensors, zip archives and pickles.
#include "fuzz.hpp"
#include "weights/state_dict.hpp"

void parse(std::string_view bytes) {
    const fovea::weights::StateDict tensors(as_file(bytes));
    for (const std::string& name : tensors.names()) {
        // A view with a stride of 0 may be far larger than its file.
        double count = 1;
        for (const auto length : tensors.shape(name)) count *= static_cast<double>(length);
        if (count > 1e5) continue;
        std::vector<float> values(static_cast<std::size_t>(count));
        tensors.copy_to(name, values);
    }
}
