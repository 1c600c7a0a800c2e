#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fovea::weights {

using Shape = std::vector<std::int64_t>;

/// How a tensor's elements are stored: little-endian, and not always aligned.
struct ElementType {
    std::string_view safetensors_name; ///< F32
    std::string_view storage_name;     ///< FloatStorage
    std::int64_t width;                ///< in bytes
    void (*convert)(const char* first, std::int64_t stride, std::span<float> out);
};

/// By either of its names; null if there is none.
const ElementType* element_type(std::string_view name);

/// A view of a tensor in a file. Every element that it can reach lies within its storage.
class StoredTensor {
public:
    /// Offset and strides count elements. Throws an InputError if they lead outside `storage`.
    StoredTensor(const ElementType& type, std::string_view storage, Shape shape, Shape strides, std::int64_t offset);
    /// A row-major tensor that fills its storage.
    StoredTensor(const ElementType& type, std::string_view storage, const Shape& shape);

    const Shape& shape() const { return shape_; }
    std::int64_t size() const { return size_; }
    /// Row-major. `out` has `size()` elements.
    void copy_to(std::span<float> out) const;

private:
    void copy_axis(std::size_t axis, const char* first, std::span<float> out) const;

    const ElementType* type_;
    const char* first_;
    Shape shape_;
    Shape strides_;
    std::int64_t size_;
};

using Tensors = std::map<std::string, StoredTensor>;

} // namespace fovea::weights
