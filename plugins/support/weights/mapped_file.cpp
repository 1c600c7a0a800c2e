#include "weights/mapped_file.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace fovea::weights {
namespace {

[[noreturn]] void cannot_read(const std::filesystem::path& path, const std::string& reason) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), reason));
}

} // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
    std::error_code failure;
    size_ = std::filesystem::file_size(path, failure);
    if (failure) cannot_read(path, failure.message());
    if (size_ == 0) throw InputError(fmt::format("{} is empty\ncopy or download it again", path.string()));

    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) cannot_read(path, std::strerror(errno));
    void* address = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int reason = errno;
    ::close(descriptor);
    if (address == MAP_FAILED) cannot_read(path, std::strerror(reason));
    data_.reset(static_cast<const char*>(address), [address, size = size_](const char*) { ::munmap(address, size); });

    if (bytes().starts_with("version https://git-lfs"))
        throw InputError(fmt::format("{} is a Git LFS pointer, not the weights themselves\n"
                                     "run `git lfs pull` in its repository",
                                     path.string()));
}

} // namespace fovea::weights
