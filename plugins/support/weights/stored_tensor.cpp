#include "weights/stored_tensor.hpp"

#include <fovea/error.hpp>

#include <Eigen/Core>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <cstring>

namespace fovea::weights {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t max_rank = 16;

template <class Element> void convert(const char* first, std::int64_t stride, std::span<float> out) {
    std::array<char, sizeof(Element)> bytes{};
    for (std::size_t i = 0; i < out.size(); ++i) {
        std::memcpy(bytes.data(), first + i * stride * bytes.size(), bytes.size());
        out[i] = static_cast<float>(std::bit_cast<Element>(bytes));
    }
}

template <class Element> constexpr ElementType type(std::string_view safetensors_name, std::string_view storage_name) {
    return {safetensors_name, storage_name, sizeof(Element), convert<Element>};
}

constexpr std::array element_types{
    type<float>("F32", "FloatStorage"),        type<double>("F64", "DoubleStorage"),
    type<Eigen::half>("F16", "HalfStorage"),   type<Eigen::bfloat16>("BF16", "BFloat16Storage"),
    type<std::int64_t>("I64", "LongStorage"),  type<std::int32_t>("I32", "IntStorage"),
    type<std::int16_t>("I16", "ShortStorage"), type<std::int8_t>("I8", "CharStorage"),
    type<std::uint8_t>("U8", "ByteStorage"),   type<std::uint8_t>("BOOL", "BoolStorage"),
};

/// a * b + c, for numbers that a file gave.
std::int64_t multiply_add(std::int64_t a, std::int64_t b, std::int64_t c = 0) {
    std::int64_t result = 0;
    if (a < 0 || b < 0 || c < 0 || __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result))
        throw InputError("a length, stride or offset is negative or too large");
    return result;
}

Shape row_major_strides(const Shape& shape) {
    Shape strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis > 1; --axis)
        strides[axis - 2] = multiply_add(strides[axis - 1], shape[axis - 1]);
    return strides;
}

} // namespace

const ElementType* element_type(std::string_view name) {
    for (const ElementType& type : element_types)
        if (name == type.safetensors_name || name == type.storage_name) return &type;
    return nullptr;
}

StoredTensor::StoredTensor(const ElementType& type, std::string_view storage, Shape shape, Shape strides,
                           std::int64_t offset)
    : type_(&type), first_(storage.data()), shape_(std::move(shape)), strides_(std::move(strides)), size_(1) {
    if (shape_.size() > max_rank || shape_.size() != strides_.size())
        throw InputError(fmt::format("it has {} axes and {} strides", shape_.size(), strides_.size()));
    for (const std::int64_t length : shape_) size_ = multiply_add(size_, length);
    if (size_ == 0) return;

    std::int64_t last = multiply_add(offset, 1);
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
        last = multiply_add(shape_[axis] - 1, strides_[axis], last);
    // Strides of 0 would let a few bytes stand for a tensor of any size, which its reader then allocates.
    const std::int64_t stored = std::ssize(storage) / type.width;
    if (last >= stored || size_ > std::max<std::int64_t>(stored, 1 << 20))
        throw InputError(fmt::format("its shape {} needs more than the {} elements stored", shape_, stored));
    first_ += offset * type.width;
}

StoredTensor::StoredTensor(const ElementType& type, std::string_view storage, const Shape& shape)
    : StoredTensor(type, storage, shape, row_major_strides(shape), 0) {
    if (size_ * type.width != std::ssize(storage))
        throw InputError(fmt::format("its shape {} does not fill its {} bytes", shape_, storage.size()));
}

void StoredTensor::copy_to(std::span<float> out) const {
    if (std::ssize(out) != size_)
        throw Error(fmt::format("a tensor of {} was asked for {} numbers", shape_, out.size()));
    if (size_ == 0) return;
    if (strides_ == row_major_strides(shape_)) type_->convert(first_, 1, out);
    else copy_axis(0, first_, out);
}

void StoredTensor::copy_axis(std::size_t axis, const char* first, std::span<float> out) const {
    if (axis + 1 == shape_.size()) {
        type_->convert(first, strides_[axis], out);
        return;
    }
    const std::size_t step = out.size() / shape_[axis];
    for (std::int64_t i = 0; i < shape_[axis]; ++i)
        copy_axis(axis + 1, first + i * strides_[axis] * type_->width, out.subspan(i * step, step));
}

} // namespace fovea::weights
