#pragma once

#include <fovea/image.hpp>

#include <cstddef>

namespace fovea::renderer {

/// A file in memory that Python lends, and may enlarge between two requests. Each array lies at its start.
class SharedMemory {
public:
    explicit SharedMemory(int file) : file_(file) {}
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    /// Room for three channels of this size. It lasts until the next call.
    template <class Sample> Sample* samples(Extent extent) {
        return static_cast<Sample*>(map(3 * extent.area() * sizeof(Sample)));
    }

    /// As (height, width, 3).
    void write(ConstImage image);

private:
    void* map(std::size_t size);

    int file_;
    void* start_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace fovea::renderer
