#include "weights/state_dict.hpp"

#include "io/bytes.hpp"
#include "io/hash.hpp"
#include "io/json.hpp"
#include "weights/safetensors.hpp"
#include "weights/torch_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace fovea::weights {
namespace fs = std::filesystem;
namespace {

SavedFile read_saved(std::string_view bytes) {
    if (is_safetensors(bytes)) return {{{"", read_safetensors(bytes)}}};
    if (is_torchscript_archive(bytes))
        throw InputError("it is TorchScript, not a state dict\nset model.type = \"torchscript\"");
    refuse_exported_archive(bytes);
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

std::vector<fs::path> parts_of(const fs::path& file) {
    std::vector<fs::path> parts;
    for (const std::string& name : shards_of(file)) parts.push_back(file.parent_path() / name);
    return parts.empty() ? std::vector{file} : parts;
}

/// The tensors are views of the `mappings`, which it adds to.
SavedFile read_parts(const std::vector<fs::path>& parts, std::vector<MappedFile>& mappings) {
    SavedFile whole;
    for (const fs::path& part : parts) {
        const std::string_view bytes = mappings.emplace_back(part).bytes();
        naming(part, [&] {
            SavedFile saved = read_saved(bytes);
            if (whole.dicts.empty()) {
                whole = std::move(saved);
                return;
            }
            SavedDict& shard = saved.dicts.front();
            if (!shard.fault.empty()) throw InputError(shard.fault);
            whole.dicts.front().tensors.merge(shard.tensors);
            if (!shard.tensors.empty())
                throw InputError(fmt::format("another shard holds \"{}\" too", shard.tensors.begin()->first));
        });
    }
    return whole;
}

} // namespace

StateDict::StateDict(fs::path file, const WantedNetwork& wanted) : file_(std::move(file)), shards_(parts_of(file_)) {
    const SavedFile saved = read_parts(shards_, mappings_);
    network_ = naming(file_, [&] { return choose_network(saved.dicts, wanted); });
    arguments_ = saved.arguments;
}

bool holds_network(const fs::path& file, const WantedNetwork& wanted) {
    std::vector<MappedFile> mappings;
    const SavedFile saved = read_parts(parts_of(file), mappings);
    for (const SavedDict& dict : saved.dicts)
        for (const auto& entry : dict.tensors)
            if (network_prefix(entry.first, wanted)) return true;
    // Quantised or damaged tensors may be why none is found.
    if (saved.dicts.size() == 1) naming(file, [&] { return choose_network(saved.dicts, {}); });
    return false;
}

std::vector<std::string> StateDict::names() const {
    std::vector<std::string> names;
    names.reserve(network_.tensors.size());
    for (const auto& entry : network_.tensors) names.push_back(entry.first);
    return names;
}

const StoredTensor& StateDict::at(const std::string& name) const {
    const auto found = network_.tensors.find(name);
    if (found == network_.tensors.end()) throw InputError(fmt::format("{} has no tensor \"{}\"", file_.string(), name));
    return found->second;
}

std::string StateDict::hash() const {
    files::Hash hash;
    for (const fs::path& shard : shards_) hash.add_file(shard);
    if (!network_.usual) hash.add(network_.key);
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

void refuse_exported_program(const fs::path& file) {
    const MappedFile mapping(file);
    naming(file, [&] { refuse_exported_archive(mapping.bytes()); });
}

} // namespace fovea::weights
