#include "shared_memory.hpp"

#include <cerrno>
#include <sys/mman.h>
#include <system_error>

namespace fovea::renderer {

SharedMemory::~SharedMemory() {
    if (size_ > 0) ::munmap(start_, size_);
}

void* SharedMemory::map(std::size_t size) {
    if (size <= size_) return start_;
    void* start = size_ == 0 ? ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0)
                             : ::mremap(start_, size_, size, MREMAP_MAYMOVE);
    if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot share memory with Python");
    size_ = size;
    return start_ = start;
}

void SharedMemory::write(ConstImage image) {
    auto* out = samples<float>(image.extent());
    const std::size_t area = image.extent().area();
    for (std::size_t i = 0; i < area; ++i) {
        out[3 * i] = image.data[i];
        out[3 * i + 1] = image.data[area + i];
        out[3 * i + 2] = image.data[2 * area + i];
    }
}

} // namespace fovea::renderer
