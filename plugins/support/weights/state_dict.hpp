#pragma once

#include "weights/mapped_file.hpp"
#include "weights/stored_tensor.hpp"

namespace fovea::weights {

/// What `locate` looks for when a state dict is wanted, best first.
inline std::vector<std::string> state_dict_extensions() {
    return {".safetensors", ".pth", ".pt", ".bin", ".ckpt", ".pth.tar"};
}

/// The named tensors of a file, whose format is told by its content. Opening it reads only names and shapes, and
/// runs no code from it. Wrappers such as `model` and prefixes such as `module.` are not part of the names.
class StateDict {
public:
    explicit StateDict(std::filesystem::path file);

    const std::filesystem::path& file() const { return file_; }
    /// In alphabetical order.
    std::vector<std::string> names() const;
    bool contains(const std::string& name) const { return tensors_.contains(name); }

    /// These two throw an InputError if there is no such tensor.
    const Shape& shape(const std::string& name) const { return at(name).shape(); }
    /// As row-major float32, however it is stored. `out` has exactly as many elements as the tensor.
    void copy_to(const std::string& name, std::span<float> out) const { at(name).copy_to(out); }

    /// The SHA-256 of the file, or of its shards one after another. Each call reads all of it.
    std::string hash() const;

private:
    const StoredTensor& at(const std::string& name) const;
    void add(const std::filesystem::path& file);

    std::filesystem::path file_;
    std::vector<std::filesystem::path> shards_;
    std::vector<MappedFile> mappings_;
    Tensors tensors_;
};

/// The files, in the same folder, that an index such as model.safetensors.index.json names; none for another file.
std::vector<std::string> shards_of(const std::filesystem::path& file);

/// Whether `torch.jit.save` wrote the file. It reads only the archive's list of names.
bool is_torchscript(const std::filesystem::path& file);

} // namespace fovea::weights
