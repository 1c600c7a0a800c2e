#include "learner.hpp"

#include "torch/learning/initial.hpp"

#include <ATen/Context.h>
#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace fovea::torchscript {

std::string Learner::obstacle(const std::string& file) const {
    const char* advice = "\nsave it with torch.jit.script(model).save(FILE), in float32, neither frozen nor optimised";
    if (weights().empty()) return file + " has no parameters to train" + advice;
    if (network_->script().traced())
        return file + " was traced, so its batch norm and dropout would stay frozen in training" + advice;
    if (!network_->takes_any_batch()) return file + " takes only one size of batch, or only 16-bit numbers" + advice;
    return {};
}

/// The head is taken to be the last matrix, or kernel, with a row for each output.
void Learner::begin(std::optional<int> new_head, std::uint64_t seed) {
    if (!new_head) return;
    const c10::NoGradGuard no_gradient;
    const auto parameters = network_->script().parameters();
    const auto last_first = std::views::reverse(parameters);
    const auto head = std::ranges::find_if(last_first, [&](const auto& entry) {
        return entry.first.ends_with("weight") && entry.second.dim() > 1 &&
               entry.second.size(0) == network_->trial().size(1);
    });
    try {
        if (head == last_first.end()) throw Error("no layer has a row for each output");
        weights::Shape shape = head->second.sizes().vec();
        shape.front() = *new_head;
        networks::Parameters drawn;
        learning::Initialiser(drawn, seed, images_.device()).affine("head", shape, 0.01);
        const std::string layer = head->first.substr(0, head->first.rfind("weight"));
        for (const auto& [name, tensor] : parameters)
            for (const std::string part : {"weight", "bias"})
                if (name == layer + part) tensor.set_data(drawn.at("head." + part));
        if (network_->run(images_, {}).size(1) != *new_head) throw Error(head->first + " is not its last layer");
    } catch (const Error& error) {
        throw InputError(fmt::format("the module cannot be given a new head: {}\nscript it with {} outputs, and name "
                                     "them in model.classes",
                                     error.what(), *new_head));
    }
}

networks::Parameters Learner::tensors() const {
    networks::Parameters tensors = weights();
    tensors.merge(network_->script().buffers());
    return tensors;
}

/// A parameter that two layers share counts once.
networks::Parameters Learner::weights() const {
    networks::Parameters weights;
    std::set<const void*> seen;
    for (const auto& [name, tensor] : network_->script().parameters())
        if (tensor.is_floating_point() && seen.insert(tensor.unsafeGetTensorImpl()).second)
            weights.emplace(name, tensor);
    return weights;
}

at::Tensor Learner::run(const at::Tensor& images, std::uint64_t seed) const {
    at::Generator generator = at::globalContext().defaultGenerator(images.device());
    generator.set_current_seed(seed);
    network_->script().set_training(true);
    const auto restore = c10::make_scope_exit([&] { network_->script().set_training(false); });
    const bool planar = std::ranges::any_of(std::views::values(weights()), learning::is_narrow_pointwise);
    return network_->run_batch(images.clone(), planar); // the module may change its input in place
}

Value Learner::save(const WriteFile& write, const ModelInfo& /*info*/) const {
    write("model.pt", network_->script().bytes());
    return Value::table({{"architecture", architecture_}});
}

} // namespace fovea::torchscript
