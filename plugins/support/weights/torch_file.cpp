#include "weights/torch_file.hpp"

#include "weights/checkpoint.hpp"
#include "weights/zip.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::weights {
namespace {

using Kind = PickledObject::Kind;
using Storages = std::map<std::string_view, std::string_view>;

/// The number that the older format starts with, as a pickle spells it.
constexpr std::string_view legacy_magic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

// A storage is pickled as ("storage", class, key, device, length), and in the older format a view of it follows.
const ElementType& type_of(const PickledObject& storage) {
    const ElementType* type = element_type(storage.item(1).text);
    if (type == nullptr)
        throw InputError(fmt::format("{} is not supported\nsave the weights in float32", storage.item(1).text));
    return *type;
}

std::string_view storage_key(const PickledObject& storage) {
    return storage.item(2).text;
}

std::string_view bytes_of(const PickledObject& storage, const Storages& storages) {
    const auto found = storages.find(storage_key(storage));
    if (found == storages.end()) throw InputError("its storage is missing from the file");
    ByteReader bytes(found->second);
    if (storage.items.size() > 5 && storage.item(5).kind == Kind::sequence)
        bytes.take(storage.item(5).item(1).as_integer(), type_of(storage).width);
    return bytes.rest();
}

Shape integers(const PickledObject& tuple) {
    Shape values;
    for (const PickledObject* item : tuple.items) values.push_back(item->as_integer());
    return values;
}

StoredTensor rebuild(const PickledObject& pickled, const Storages& storages) {
    const PickledObject& tensor = pickled.text.starts_with("_rebuild_parameter") ? pickled.item(0) : pickled;
    const bool subclass = tensor.text.starts_with("_rebuild_from_type");
    const std::string_view function = subclass ? tensor.item(0).text : tensor.text;
    // (storage, offset, shape, strides, requires_grad, hooks); a seventh argument asks for negation.
    const PickledObject& arguments = subclass ? tensor.item(2) : tensor;
    if ((function != "_rebuild_tensor" && function != "_rebuild_tensor_v2") || arguments.items.size() > 6)
        throw InputError(fmt::format("it is not a plain tensor, but made by {}\n"
                                     "save the weights in float32, or export the model to ONNX",
                                     function));
    const PickledObject& storage = arguments.item(0);
    return {type_of(storage), bytes_of(storage, storages), integers(arguments.item(2)), integers(arguments.item(3)),
            arguments.item(1).as_integer()};
}

SavedFile contents_of(const Pickle& pickle, const Storages& storages) {
    constexpr std::size_t longest_name = 1024;
    SavedFile saved{{}, find_arguments(pickle.root())};
    for (const PickledDict& found : find_state_dicts(pickle.root())) {
        SavedDict& dict = saved.dicts.emplace_back(found.path, Tensors());
        for (const auto& [name, pickled] : found.tensors) {
            try {
                if (name.size() > longest_name) throw InputError("its name is too long");
                dict.tensors.insert_or_assign(std::string(name), rebuild(*pickled, storages));
            } catch (const InputError& error) {
                if (dict.fault.empty()) dict.fault = fmt::format("tensor \"{:.200}\": {}", name, error.what());
            }
        }
    }
    return saved;
}

void require_little_endian(bool little) {
    if (!little) throw InputError("it was saved on a big-endian machine\nsave it again as safetensors");
}

/// All entries lie in one folder, which is named after the file as it was saved.
std::string_view within_folder(std::string_view name) {
    return name.substr(name.find('/') + 1);
}

SavedFile read_archive(std::string_view bytes) {
    Storages storages;
    std::string_view pickled;
    for (const auto& [path, entry] : zip_entries(bytes)) {
        const std::string_view name = within_folder(path);
        if (name != "data.pkl" && name != "byteorder" && !name.starts_with("data/")) continue;
        if (entry.compressed)
            throw InputError("it was unpacked and compressed again\nload it in PyTorch and save it with torch.save");
        if (name == "data.pkl") pickled = entry.bytes;
        else if (name == "byteorder") require_little_endian(entry.bytes == "little");
        else storages.emplace(within_folder(name), entry.bytes);
    }
    if (pickled.empty())
        throw InputError("it is a zip archive that torch.save did not write\nunpack it, and name the weights inside");
    ByteReader reader(pickled);
    return contents_of(Pickle(reader), storages);
}

SavedFile read_legacy(std::string_view bytes) {
    ByteReader reader(bytes);
    const Pickle magic(reader);
    const Pickle version(reader);
    const Pickle system(reader);
    for (const auto& [key, value] : system.root().entries)
        if (key->text == "little_endian") require_little_endian(value->as_integer() != 0);
    const Pickle content(reader);
    const Pickle keys(reader);

    // Each storage's length counts elements, whose type only the content tells.
    std::map<std::string_view, std::int64_t> widths;
    for (const PickledObject& object : content.objects())
        if (object.kind == Kind::persistent && object.item(0).text == "storage")
            widths.emplace(storage_key(object), type_of(object).width);
    Storages storages;
    for (const PickledObject* key : keys.root().items) {
        if (!widths.contains(key->text)) throw InputError("it holds a storage of unknown type");
        storages.emplace(key->text, reader.take(reader.number<std::uint64_t>(), widths[key->text]));
    }
    return contents_of(content, storages);
}

} // namespace

bool is_torch_file(std::string_view bytes) {
    return is_zip(bytes) ||
           (bytes.starts_with('\x80') && bytes.substr(0, 32).find(legacy_magic) != std::string_view::npos);
}

bool is_torchscript_archive(std::string_view bytes) {
    return is_zip(bytes) && std::ranges::any_of(zip_entries(bytes), [](const auto& entry) {
               return within_folder(entry.first) == "constants.pkl";
           });
}

void refuse_exported_archive(std::string_view bytes) {
    // Before PyTorch 2.8 it had the second.
    const auto marks_it = [](const auto& entry) {
        return within_folder(entry.first) == "archive_format" || entry.first == "serialized_exported_program.json";
    };
    if (is_zip(bytes) && std::ranges::any_of(zip_entries(bytes), marks_it))
        throw InputError("it is a program of torch.export, which only Python can run\n"
                         "with program = torch.export.load(FILE), name the file that "
                         "torch.onnx.export(program, f=\"model.onnx\", optimize=False) writes\n"
                         "or, if its batch size is dynamic, test fovea.Model(program.module(), ...) in Python");
}

SavedFile read_torch_file(std::string_view bytes) {
    return is_zip(bytes) ? read_archive(bytes) : read_legacy(bytes);
}

} // namespace fovea::weights
