#include "torch/learning/tensor_file.hpp"

#include "io/json.hpp"
#include "torch/networks/network_model.hpp"
#include "weights/safetensors.hpp"

#include <ATen/ops/empty.h>

#include <bit>
#include <cstring>

namespace fovea::learning {
namespace {

at::Tensor copy_of(const weights::StoredTensor& stored) {
    at::Tensor tensor = at::empty(stored.shape(), at::kFloat);
    stored.copy_to({tensor.data_ptr<float>(), static_cast<std::size_t>(stored.size())});
    return tensor;
}

} // namespace

std::string write_tensors(const networks::Parameters& tensors) {
    static_assert(std::endian::native == std::endian::little);
    Value entries = Value::table({{"__metadata__", Value::table({{"format", "pt"}})}});
    std::size_t end = 0;
    for (const auto& [name, tensor] : tensors) {
        const std::size_t start = std::exchange(end, end + tensor.numel() * sizeof(float));
        entries.append(name, Value::table({{"dtype", "F32"},
                                           {"shape", tensor.sizes().vec()},
                                           {"data_offsets", Value::list({start, end})}}));
    }
    std::string header = files::write_json(entries);
    header.resize((header.size() + 7) / 8 * 8, ' '); // so that the tensors are aligned
    const std::uint64_t length = header.size();

    std::string bytes(sizeof(length) + length + end, '\0');
    std::memcpy(bytes.data(), &length, sizeof(length));
    auto* next = reinterpret_cast<float*>(std::ranges::copy(header, bytes.data() + sizeof(length)).out);
    for (const auto& [name, tensor] : tensors) {
        networks::borrow(next, tensor.sizes()).copy_(tensor.detach());
        next += tensor.numel();
    }
    return bytes;
}

networks::Parameters read_tensors(std::string_view bytes) {
    networks::Parameters tensors;
    for (const auto& [name, stored] : weights::read_safetensors(bytes)) tensors.emplace(name, copy_of(stored));
    return tensors;
}

void fill_tensors(const networks::Parameters& tensors, std::string_view bytes) {
    const weights::Tensors file = weights::read_safetensors(bytes);
    for (const auto& [name, tensor] : tensors) {
        const auto stored = file.find(name);
        if (stored == file.end() || stored->second.shape() != tensor.sizes().vec())
            throw InputError("it holds no " + name + " of the shape that this model has");
        tensor.detach().copy_(copy_of(stored->second));
    }
}

} // namespace fovea::learning
