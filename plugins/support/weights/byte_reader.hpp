#pragma once

#include <fovea/error.hpp>

#include <cstdint>
#include <cstring>
#include <string_view>

namespace fovea::weights {

/// Reads through bytes, and throws an InputError instead of passing their end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    bool done() const { return rest_.empty(); }
    std::string_view rest() const { return rest_; }

    ByteReader& skip(std::uint64_t count) {
        if (count > rest_.size()) throw InputError("it is truncated or damaged\ncopy or download it again");
        rest_.remove_prefix(count);
        return *this;
    }

    /// `count` elements of `width` bytes.
    std::string_view take(std::uint64_t count, std::uint64_t width = 1) {
        const std::string_view before = rest_;
        skip(count > rest_.size() ? count : count * width);
        return before.substr(0, count * width);
    }

    /// Up to the next newline, which is skipped.
    std::string_view line() {
        const std::string_view text = take(rest_.find('\n'));
        skip(1);
        return text;
    }

    /// Little-endian.
    template <class Integer> Integer number() {
        Integer value = 0;
        const std::string_view bytes = take(sizeof value);
        std::memcpy(&value, bytes.data(), bytes.size());
        return value;
    }

private:
    std::string_view rest_;
};

} // namespace fovea::weights
