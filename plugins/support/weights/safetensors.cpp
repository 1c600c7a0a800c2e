#include "weights/safetensors.hpp"

#include "io/json.hpp"

#include <fmt/format.h>

#include <cstring>

namespace fovea::weights {
namespace {

constexpr std::size_t length_size = 8;
constexpr std::uint64_t max_header = 4 << 20;

StoredTensor read_tensor(const Value& entry, std::string_view data) {
    const ElementType* type = element_type(entry["dtype"].text());
    if (type == nullptr) throw InputError(fmt::format("its type {} is not supported", entry["dtype"].text()));
    const auto range = entry["data_offsets"].as<std::vector<std::uint64_t>>();
    if (range.size() != 2 || range[0] > range[1] || range[1] > data.size())
        throw InputError("its bytes lie outside the file, which may be truncated");
    return {*type, data.substr(range[0], range[1] - range[0]), entry["shape"].as<Shape>()};
}

} // namespace

bool is_safetensors(std::string_view bytes) {
    return bytes.size() > length_size && bytes[length_size] == '{' && bytes[length_size - 1] == 0;
}

Tensors read_safetensors(std::string_view bytes) {
    std::uint64_t length = 0;
    std::memcpy(&length, bytes.data(), length_size);
    bytes.remove_prefix(length_size);
    if (length > std::min<std::uint64_t>(bytes.size(), max_header))
        throw InputError(fmt::format("its header of {} bytes is truncated or too long", length));

    const Value header = files::parse_json(bytes.substr(0, length), "its header");
    Tensors tensors;
    for (std::size_t i = 0; i < header.size(); ++i) {
        const std::string& name = header.keys()[i];
        if (name == "__metadata__") continue;
        try {
            tensors.emplace(name, read_tensor(header.at(i), bytes.substr(length)));
        } catch (const Error& error) {
            throw InputError(fmt::format("tensor \"{}\": {}", name, error.what()));
        }
    }
    return tensors;
}

} // namespace fovea::weights
