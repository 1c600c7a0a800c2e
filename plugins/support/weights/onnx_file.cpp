// ONNX Runtime does not say which files it read, so this walks the graph's protocol buffer, by onnx.proto's numbers.
#include "weights/onnx_file.hpp"

#include "weights/byte_reader.hpp"
#include "weights/hub/address.hpp"
#include "weights/mapped_file.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

namespace fovea::weights {
namespace fs = std::filesystem;
namespace {

enum class Message { model, function, graph, node, attribute, sparse_tensor, tensor, external_entry };

struct Field {
    Message outer;
    std::uint64_t number;
    Message inner;
};

/// Every way from a model to a tensor's external data.
constexpr std::array<Field, 15> nested{{{Message::model, 7, Message::graph},
                                        {Message::model, 25, Message::function},
                                        {Message::function, 7, Message::node},
                                        {Message::graph, 1, Message::node},
                                        {Message::graph, 5, Message::tensor},
                                        {Message::graph, 15, Message::sparse_tensor},
                                        {Message::node, 5, Message::attribute},
                                        {Message::attribute, 5, Message::tensor},
                                        {Message::attribute, 6, Message::graph},
                                        {Message::attribute, 10, Message::tensor},
                                        {Message::attribute, 11, Message::graph},
                                        {Message::attribute, 22, Message::sparse_tensor},
                                        {Message::sparse_tensor, 1, Message::tensor},
                                        {Message::sparse_tensor, 2, Message::tensor},
                                        {Message::tensor, 13, Message::external_entry}}};

std::uint64_t varint(ByteReader& bytes) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const auto byte = bytes.number<std::uint8_t>();
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) break;
    }
    return value;
}

void collect(std::string_view encoded, Message message, int depth, std::set<std::string>& names) {
    constexpr int max_depth = 100; // as in Protocol Buffers' own parser
    std::array<std::string_view, 2> key_and_value;
    for (ByteReader bytes(encoded); depth < max_depth && !bytes.done();) {
        const std::uint64_t tag = varint(bytes);
        const std::uint64_t number = tag / 8;
        const std::uint64_t type = tag % 8;
        if (type == 0) varint(bytes);
        else if (type != 2) bytes.skip(type == 1 ? 8 : 4);
        if (type != 2) continue;
        const std::string_view content = bytes.take(varint(bytes));
        if (number == 1 || number == 2) key_and_value[number - 1] = content;
        for (const Field& field : nested)
            if (field.outer == message && field.number == number) collect(content, field.inner, depth + 1, names);
    }
    if (message == Message::external_entry && key_and_value[0] == "location") names.emplace(key_and_value[1]);
}

} // namespace

std::vector<std::string> external_data_names(const fs::path& graph) {
    const MappedFile file(graph);
    std::set<std::string> names;
    try {
        collect(file.bytes(), Message::model, 0, names);
    } catch (const InputError&) {
        return {}; // ONNX Runtime says what is wrong with it
    }
    for (const std::string& name : names)
        if (!hub::stays_inside(fs::path(name).lexically_normal().string()))
            throw InputError(fmt::format("{} keeps tensors outside its own folder, in {:.200}\n"
                                         "save it again with its external data beside it",
                                         graph.string(), name));
    return {names.begin(), names.end()};
}

std::vector<fs::path> external_data_of(const fs::path& graph) {
    std::vector<fs::path> files;
    for (const std::string& name : external_data_names(graph)) files.push_back(graph.parent_path() / name);
    return files;
}

} // namespace fovea::weights
