#include "torch/learning/timm_folder.hpp"

#include "torch/learning/tensor_file.hpp"
#include "torch/learning/trained_folder.hpp"

namespace fovea::learning {

networks::Parameters detached(const networks::Parameters& tensors) {
    networks::Parameters plain;
    for (const auto& [name, tensor] : tensors) plain.emplace(name, tensor.detach());
    return plain;
}

Value save_for_timm(const WriteFile& write, const networks::Parameters& tensors, const ModelInfo& info,
                    const std::string& architecture, const Value& arguments) {
    write(tensors_file, write_tensors(tensors));
    const Value input = Value::table({{"input_size", Value::list({3, info.size.height, info.size.width})},
                                      {"interpolation", info.interpolation.empty() ? "bilinear" : info.interpolation},
                                      {"crop_pct", info.crop},
                                      {"crop_mode", info.fit == "center-crop" ? "center" : "squash"},
                                      {"mean", info.mean},
                                      {"std", info.std}});
    return Value::table({{"architecture", architecture},
                         {"num_classes", info.outputs},
                         {"label_names", info.classes},
                         {"model_args", arguments},
                         {"pretrained_cfg", input}});
}

} // namespace fovea::learning
