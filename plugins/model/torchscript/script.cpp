#include "script.hpp"

#include "weights/state_dict.hpp"

#include <fovea/error.hpp>

#include <torch/csrc/jit/passes/inliner.h>
#include <torch/csrc/jit/python/update_graph_executor_opt.h>
#include <torch/csrc/jit/serialization/import.h>

#include <sstream>

namespace fovea::torchscript {
namespace {

/// The interpreter puts the cause after a traceback.
std::string cause(const std::exception& error) {
    const auto* own = dynamic_cast<const c10::Error*>(&error);
    std::string text = own != nullptr ? own->what_without_backtrace() : error.what();
    text.erase(text.find_last_not_of(" \n") + 1);
    const std::size_t named = text.rfind("Error: ");
    if (named != std::string::npos) text.erase(0, named + std::string_view("Error: ").size());
    text.erase(0, text.find_first_not_of(" \n"));
    return text.substr(0, text.find('\n'));
}

torch::jit::Module load(const std::filesystem::path& file, c10::Device device) {
    if (!weights::is_torchscript(file))
        throw InputError(file.string() + " is not TorchScript\nsave it with torch.jit.script(model).save(FILE), or "
                                         "for a state dict leave out model.type");
    try {
        return torch::jit::load(file.string(), device, false);
    } catch (const std::exception& error) {
        throw InputError("cannot read " + file.string() + " as TorchScript: " + cause(error) +
                         "\nif it needs operators from outside PyTorch, export the model to ONNX");
    }
}

void collect(const c10::IValue& value, const std::string& name, Script::Outputs& outputs) {
    const auto within = [&](const c10::IValue& item, const std::string& key) {
        collect(item, name.empty() ? key : name + '.' + key, outputs);
    };
    if (value.isTensor()) outputs.emplace_back(name, value.toTensor());
    if (value.isGenericDict())
        for (const auto& entry : value.toGenericDict())
            within(entry.value(), entry.key().isString() ? entry.key().toStringRef() : c10::str(entry.key()));
    if (!value.isTuple() && !value.isList()) return;
    const auto items = value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef();
    const auto fields = value.isTuple() ? value.toTupleRef().type()->schema() : nullptr;
    for (std::size_t i = 0; i < items.size(); ++i)
        within(items[i], fields ? fields->arguments()[i].name() : std::to_string(i));
}

/// Only a trace holds `_convolution`, and a batch norm or dropout whose mode is a constant.
bool shows_tracing(const torch::jit::Block* block) {
    for (const torch::jit::Node* node : block->nodes()) {
        const std::string_view kind = node->kind().toQualString();
        const bool modal = kind == "aten::batch_norm" || kind == "aten::dropout";
        const std::size_t mode = kind == "aten::batch_norm" ? 5 : 2;
        if (kind == "aten::_convolution" || (modal && node->input(mode)->node()->kind() == c10::prim::Constant) ||
            std::ranges::any_of(node->blocks(), shows_tracing))
            return true;
    }
    return false;
}

/// A trace stores PyTorch's default of allow_tf32 = True in each convolution, where it overrides the global setting.
void forbid_tf32(torch::jit::Block* block) {
    for (torch::jit::Node* node : block->nodes()) {
        for (torch::jit::Block* inner : node->blocks()) forbid_tf32(inner);
        const c10::FunctionSchema* schema = node->kind().is_aten() ? node->maybeSchema() : nullptr;
        const std::optional<int> index = schema != nullptr ? schema->argumentIndexWithName("allow_tf32") : std::nullopt;
        if (!index) continue;
        const torch::jit::WithInsertPoint before(node);
        node->replaceInput(*index, block->owningGraph()->insertConstant(false));
    }
}

} // namespace

/// It is not frozen: LibTorch 2.10 crashes while it writes the traceback of an error in a module that it froze.
struct Script::Loaded {
    torch::jit::Module module;
};

Script::Script(const std::filesystem::path& file, c10::Device device, bool widen) {
    torch::jit::Module module = load(file, device);
    module.eval();
    for (const torch::jit::Module& part : module.modules())
        for (const torch::jit::Method& method : part.get_methods())
            if (method.function().isGraphFunction()) forbid_tf32(method.graph()->block());
    // Module::to would convert the tensors of indices too.
    for (const c10::IValue& attribute : module.attributes()) {
        if (!attribute.isTensor() || !attribute.toTensor().defined()) continue;
        const at::Tensor& tensor = attribute.toTensor();
        if (!tensor.is_floating_point() || tensor.scalar_type() == at::kFloat) continue;
        if (widen) tensor.set_data(tensor.detach().to(at::kFloat));
        else precision_ = tensor.scalar_type();
    }
    for (const at::Tensor& parameter : module.parameters()) parameter.set_requires_grad(false);
    loaded_ = std::make_shared<Loaded>(module);
}

Script::Outputs Script::operator()(const at::Tensor& input) const try {
    // The optimiser would profile and compile again for each count of images.
    const torch::jit::GraphOptimizerEnabledGuard optimiser(false);
    Outputs outputs;
    collect(loaded_->module.forward({input}), "", outputs);
    return outputs;
} catch (const std::exception& error) {
    throw Error(cause(error));
}

std::vector<std::pair<std::string, at::Tensor>> Script::parameters() const {
    std::vector<std::pair<std::string, at::Tensor>> tensors;
    for (const auto& [name, tensor] : loaded_->module.named_parameters()) tensors.emplace_back(name, tensor);
    return tensors;
}

networks::Parameters Script::buffers() const {
    networks::Parameters tensors;
    for (const auto& [name, tensor] : loaded_->module.named_buffers()) tensors.emplace(name, tensor);
    return tensors;
}

bool Script::traced() const {
    const std::shared_ptr<torch::jit::Graph> graph = loaded_->module.get_method("forward").graph()->copy();
    torch::jit::Inline(*graph);
    return shows_tracing(graph->block());
}

void Script::set_training(bool training) const {
    loaded_->module.train(training);
}

std::string Script::bytes() const {
    std::ostringstream stream;
    loaded_->module.save(stream);
    return std::move(stream).str();
}

} // namespace fovea::torchscript
