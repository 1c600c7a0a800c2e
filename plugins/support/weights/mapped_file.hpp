#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace fovea::weights {

/// A weights file, mapped into memory for reading. Copies share the mapping.
class MappedFile {
public:
    /// Throws an InputError if it cannot be read, is empty, or is a Git LFS pointer.
    explicit MappedFile(const std::filesystem::path& path);

    std::string_view bytes() const { return {data_.get(), size_}; }

private:
    std::size_t size_ = 0;
    std::shared_ptr<const char> data_;
};

} // namespace fovea::weights
