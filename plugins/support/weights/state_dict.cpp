#include "weights/state_dict.hpp"

#include "weights/safetensors.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

namespace fovea::weights {
namespace {

/// Removes what DataParallel, torch.compile and a training script's own module put before a network's names.
std::string_view without_prefixes(std::string_view name) {
    for (const std::string_view prefix : {"module.", "_orig_mod.", "model.", "net.", "backbone."})
        if (name.starts_with(prefix)) return without_prefixes(name.substr(prefix.size()));
    return name;
}

} // namespace

StateDict::StateDict(std::filesystem::path file) : file_(std::move(file)) {
    add(file_);
}

void StateDict::add(const std::filesystem::path& file) {
    const std::string_view bytes = mappings_.emplace_back(file).bytes();
    try {
        if (!is_safetensors(bytes)) throw InputError("it is not a safetensors file");
        for (const auto& [name, tensor] : read_safetensors(bytes))
            if (!tensors_.emplace(without_prefixes(name), tensor).second)
                throw InputError(fmt::format("it holds \"{}\" twice", without_prefixes(name)));
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read {}: {}", file.string(), error.what()));
    }
}

std::vector<std::string> StateDict::names() const {
    std::vector<std::string> names;
    names.reserve(tensors_.size());
    for (const auto& entry : tensors_) names.push_back(entry.first);
    return names;
}

const StoredTensor& StateDict::at(const std::string& name) const {
    const auto found = tensors_.find(name);
    if (found == tensors_.end()) throw InputError(fmt::format("{} has no tensor \"{}\"", file_.string(), name));
    return found->second;
}

std::string StateDict::hash() const {
    return hash_of(file_);
}

bool is_torchscript(const std::filesystem::path& file) {
    const MappedFile mapping(file);
    return mapping.bytes().starts_with("PK\3\4") && mapping.bytes().rfind("/constants.pkl") != std::string_view::npos;
}

} // namespace fovea::weights
