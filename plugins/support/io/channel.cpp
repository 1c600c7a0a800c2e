#include "io/channel.hpp"

#include "io/json.hpp"

#include <cstring>
#include <sstream>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

namespace fovea::python {
namespace {

/// Says where each array lies in the shared file, from `end` on, and moves `end` past them.
template <class Byte> Value lay_out(const std::vector<Array<Byte>>& arrays, std::size_t& end) {
    constexpr std::size_t alignment = 64;
    Value places = Value::list();
    for (const Array<Byte>& array : arrays) {
        places.push(Value::table({{"offset", end}, {"dtype", array.dtype}, {"shape", array.shape}}));
        end += (array.bytes.size() + alignment - 1) / alignment * alignment;
    }
    return places;
}

/// A GPU takes a batch sooner than one core can copy it.
void copy(Host host, std::span<const std::byte> from, std::byte* to) {
    constexpr std::size_t piece = 1 << 20;
    host.parallel_for((from.size() + piece - 1) / piece, [&](std::size_t i) {
        std::memcpy(to + i * piece, &from[i * piece], std::min(piece, from.size() - i * piece));
    });
}

} // namespace

Channel::Channel(const char* variable) {
    const char* descriptors = std::getenv(variable);
    if (descriptors == nullptr || !(std::istringstream(descriptors) >> socket_ >> file_))
        throw InputError("it stands for an object in Python, and a config alone runs no code\n"
                         "call fovea.run from Python, with that object in the config or in using=[...]");
}

void Channel::reserve(std::size_t size) {
    if (size <= memory_.size()) return;
    if (!memory_.empty()) ::munmap(memory_.data(), memory_.size());
    memory_ = {};
    void* start = ::ftruncate(file_, static_cast<off_t>(size)) == 0
                      ? ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0)
                      : MAP_FAILED;
    if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot share memory with Python");
    memory_ = {static_cast<std::byte*>(start), size};
}

std::string Channel::exchange(std::string_view request) const {
    const auto counted = [&](ssize_t count) -> std::size_t {
        if (count > 0 || (count < 0 && errno == EINTR)) return std::max<ssize_t>(count, 0);
        if (if_ended_.empty()) throw Cancelled();
        throw Error(if_ended_);
    };
    while (!request.empty())
        request.remove_prefix(counted(::send(socket_, request.data(), request.size(), MSG_NOSIGNAL)));
    std::string reply;
    std::array<char, 4096> piece{};
    while (!reply.ends_with('\n')) reply.append(piece.data(), counted(::recv(socket_, piece.data(), piece.size(), 0)));
    return reply;
}

Value Channel::call(Host host, const char* name, const Value& arguments, const std::vector<Input>& inputs,
                    const std::vector<Output>& outputs) {
    std::size_t size = 0;
    const Value request = Value::table({{"method", name},
                                        {"arguments", arguments},
                                        {"inputs", lay_out(inputs, size)},
                                        {"outputs", lay_out(outputs, size)}});
    const auto start_of = [&](const char* side, std::size_t i) {
        return memory_.data() + request[side].at(i)["offset"].as<std::size_t>();
    };
    const std::scoped_lock lock(mutex_);
    reserve(size);
    for (std::size_t i = 0; i < inputs.size(); ++i) copy(host, inputs[i].bytes, start_of("inputs", i));
    const Value reply = files::parse_json(exchange(files::write_json(request) + '\n'), "Python's reply");
    if (reply.has("refusal")) throw InputError(reply["refusal"].text());
    for (std::size_t i = 0; i < outputs.size(); ++i)
        copy(host, {start_of("outputs", i), outputs[i].bytes.size()}, outputs[i].bytes.data());
    for (const Value& warning : reply["warnings"].items()) host.warn(warning.text());
    return reply["value"];
}

} // namespace fovea::python
