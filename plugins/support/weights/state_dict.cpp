#include "weights/state_dict.hpp"

#include "files/bytes.hpp"
#include "files/hash.hpp"
#include "files/json.hpp"
#include "weights/safetensors.hpp"
#include "weights/torch_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace fovea::weights {
namespace fs = std::filesystem;
namespace {

/// Removes what DataParallel, torch.compile and a training script's own module put before a network's names.
std::string_view without_prefixes(std::string_view name) {
    constexpr std::array<std::string_view, 5> prefixes{"module.", "_orig_mod.", "model.", "net.", "backbone."};
    while (std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); }))
        name.remove_prefix(name.find('.') + 1);
    return name;
}

Tensors read_tensors(std::string_view bytes) {
    if (is_safetensors(bytes)) return read_safetensors(bytes);
    if (is_torchscript_archive(bytes))
        throw InputError("it is TorchScript, not a state dict\nset model.type = \"torchscript\"");
    if (is_torch_file(bytes)) return read_torch_file(bytes);
    if (bytes.starts_with('<'))
        throw InputError("it is a web page, not weights\ndownload the file itself, not the page that links to it");
    throw InputError("it is neither safetensors nor what torch.save has written since 2017\n"
                     "save model.state_dict() with either, or export the model to ONNX");
}

template <class Read> auto naming(const fs::path& file, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw InputError(fmt::format("cannot read {}: {}", file.string(), error.what()));
    }
}

} // namespace

StateDict::StateDict(fs::path file) : file_(std::move(file)) {
    for (const std::string& name : shards_of(file_)) shards_.push_back(file_.parent_path() / name);
    if (shards_.empty()) shards_.push_back(file_);
    for (const fs::path& shard : shards_) add(shard);
}

void StateDict::add(const fs::path& file) {
    const std::string_view bytes = mappings_.emplace_back(file).bytes();
    naming(file, [&] {
        for (const auto& [name, tensor] : read_tensors(bytes))
            if (!tensors_.emplace(without_prefixes(name), tensor).second)
                throw InputError(fmt::format("it holds \"{}\" twice\nsave one network alone", without_prefixes(name)));
    });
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
    files::Hash hash;
    for (const fs::path& shard : shards_) hash.add_file(shard);
    return hash.finish();
}

std::vector<std::string> shards_of(const fs::path& file) {
    if (!file.string().ends_with(".index.json")) return {};
    const Value index = files::parse_json(files::read_bytes(file), file.string());
    std::set<std::string> names;
    naming(file, [&] {
        for (const Value& name : index["weight_map"].items()) {
            if (name.text().find('/') != std::string::npos)
                throw InputError(fmt::format("its shard {} is not in its own folder", name.text()));
            names.insert(name.text());
        }
    });
    return {names.begin(), names.end()};
}

bool is_torchscript(const fs::path& file) {
    const MappedFile mapping(file);
    return naming(file, [&] { return is_torchscript_archive(mapping.bytes()); });
}

} // namespace fovea::weights
