#pragma once

#include "weights/mapped_file.hpp"
#include "weights/network_choice.hpp"

#include <fovea/value.hpp>

namespace fovea::weights {

/// What `locate` looks for when a state dict is wanted, best first.
inline std::vector<std::string> state_dict_extensions() {
    return {".safetensors", ".pth", ".pt", ".bin", ".ckpt", ".pth.tar"};
}

/// The named tensors of one network in a file, whose format is told by its content. Opening it reads only names and
/// shapes, and runs no code from it. Wrappers such as `model` and prefixes such as `module.` are not part of the names.
class StateDict {
public:
    explicit StateDict(std::filesystem::path file, const WantedNetwork& wanted = {});

    const std::filesystem::path& file() const { return file_; }
    const ChosenNetwork& network() const { return network_; }
    /// The texts and integers among the `args` that the training script saved; null if there are none.
    const Value& arguments() const { return arguments_; }
    /// In alphabetical order.
    std::vector<std::string> names() const;
    bool contains(const std::string& name) const { return network_.tensors.contains(name); }

    /// These two throw an InputError if there is no such tensor.
    const Shape& shape(const std::string& name) const { return at(name).shape(); }
    /// As row-major float32, however it is stored. `out` has exactly as many elements as the tensor.
    void copy_to(const std::string& name, std::span<float> out) const { at(name).copy_to(out); }

    /// The SHA-256 of the file, or of its shards one after another, and then of the network's key if it is not the
    /// usual one. Each call reads all of it.
    std::string hash() const;

private:
    const StoredTensor& at(const std::string& name) const;

    std::filesystem::path file_;
    std::vector<std::filesystem::path> shards_;
    std::vector<MappedFile> mappings_;
    ChosenNetwork network_;
    Value arguments_;
};

/// Whether the file holds such a network, under any key or prefix.
bool holds_network(const std::filesystem::path& file, const WantedNetwork& wanted);

/// The files, in the same folder, that an index such as model.safetensors.index.json names; none for another file.
std::vector<std::string> shards_of(const std::filesystem::path& file);

/// Whether `torch.jit.save` wrote the file. It reads only the archive's list of names.
bool is_torchscript(const std::filesystem::path& file);

/// Throws an InputError, which says how to test the model, if `torch.export.save` wrote the file.
void refuse_exported_program(const std::filesystem::path& file);

} // namespace fovea::weights
