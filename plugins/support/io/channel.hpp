// Calls into a Python process: the one that started this one, or a child. The other end is
// sdk/python/fovea/_channel.py.
//
// The two share a socket and a file in memory. A request is a line of JSON on the socket, and so is its reply.
// The request's `inputs` and `outputs` give the `offset`, `dtype` and `shape` of each array within the file. Python
// replies a `value` and `warnings`. A child may reply a `refusal` instead. The parent never does: it closes the socket,
// waits for the run to stop, and then raises its own exception.
#pragma once

#include <fovea/host.hpp>
#include <fovea/image.hpp>

#include <mutex>

namespace fovea::python {

/// A borrowed array, as NumPy is to see it.
template <class Byte> struct Array {
    template <class Number>
    Array(std::span<Number> values, std::vector<int> lengths)
        : bytes(reinterpret_cast<Byte*>(values.data()), values.size_bytes()),
          dtype(std::is_integral_v<Number> ? "uint8" : "float32"), shape(std::move(lengths)) {}
    template <class Float> Array(ImageView<Float> image) : Array(image.values(), {3, image.height, image.width}) {}
    Array(ConstBatch batch) : Array(batch.values(), {batch.count, 3, batch.height, batch.width}) {}

    std::span<Byte> bytes;
    const char* dtype;
    std::vector<int> shape;
};
using Input = Array<const std::byte>;
using Output = Array<std::byte>;

/// It lasts as long as the process. Any thread may call it, and calls take turns.
class Channel {
public:
    /// `variable` is the environment variable that holds the two descriptors. Throws an InputError if it is not set,
    /// so that a config alone runs no code.
    explicit Channel(const char* variable);
    /// To a child. `if_ended` is the message of the Error that a call throws if that has ended.
    Channel(int socket, int file, std::string if_ended)
        : socket_(socket), file_(file), if_ended_(std::move(if_ended)) {}

    /// Has Python call the method `name` with the arrays and `arguments`, and returns what it returned. Throws
    /// Cancelled once the parent has stopped answering, and an InputError at a refusal.
    Value call(Host host, const char* name, const Value& arguments, const std::vector<Input>& inputs = {},
               const std::vector<Output>& outputs = {});

private:
    void reserve(std::size_t size);
    std::string exchange(std::string_view request) const;

    std::mutex mutex_;
    int socket_ = -1;
    int file_ = -1;
    std::string if_ended_;
    std::span<std::byte> memory_;
};

} // namespace fovea::python
