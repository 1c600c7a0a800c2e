#pragma once

#include <fovea/error.hpp>

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

/// Each fuzzer defines this. It may throw an InputError; anything else is a finding.
void parse(std::string_view bytes);

/// The bytes as a file, for parsers that take a path. It is valid until the next call.
inline std::filesystem::path as_file(std::string_view bytes) {
    static const int descriptor = ::memfd_create("fuzz", 0);
    if (::ftruncate(descriptor, 0) != 0 || ::pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
        throw fovea::Error("cannot write the input");
    return "/proc/self/fd/" + std::to_string(descriptor);
}

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's name, once in each program
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    parse({reinterpret_cast<const char*>(data), size});
    return 0;
} catch (const fovea::InputError&) {
    return 0;
}
