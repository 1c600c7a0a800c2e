#include "io/tables/compound_file.hpp"

#include <algorithm>
#include <stdexcept>

namespace fovea::tables {
namespace {

using namespace std::string_view_literals;

/// Numbers from here on mark the end of a chain, or a free sector.
constexpr std::uint64_t no_sector = 0xfffffffa;

/// Sectors of one size, and the table that gives each one's successor.
struct Sectors {
    std::string_view bytes;
    std::size_t size = 0;
    std::string successors = {};

    std::string_view at(std::uint64_t sector) const { return bytes.substr(sector * size, size); }

    std::string chain(std::uint64_t sector) const {
        std::string stream;
        for (; sector < no_sector; sector = field_at(successors, 4 * sector, 4)) {
            if (at(sector).empty() || stream.size() > bytes.size()) throw std::out_of_range("a chain without end");
            stream += at(sector);
        }
        return stream;
    }
};

/// The header lists the first 109 sectors of the table of successors; a chain of sectors lists the rest.
Sectors sectors_of(std::string_view file) {
    const std::size_t size = field_at(file, 30, 2) == 12 ? 4096 : 512;
    Sectors sectors{file.substr(size), size};
    std::string listed(file.substr(76, std::size_t{4} * 109));
    for (std::uint64_t more = field_at(file, 68, 4); more < no_sector && listed.size() < file.size();) {
        listed += sectors.at(more).substr(0, size - 4);
        more = field_at(sectors.at(more), size - 4, 4);
    }
    const std::size_t count = std::min<std::size_t>(field_at(file, 44, 4), file.size() / size);
    for (std::size_t i = 0; i < count; ++i) sectors.successors += sectors.at(field_at(listed, 4 * i, 4));
    return sectors;
}

} // namespace

std::uint64_t field_at(std::string_view bytes, std::size_t offset, std::size_t size) {
    std::uint64_t integer = 0;
    while (size-- > 0) integer = integer << 8U | static_cast<unsigned char>(bytes.at(offset + size));
    return integer;
}

std::string workbook_stream(std::string_view file) {
    const Sectors sectors = sectors_of(file);
    const std::string directory = sectors.chain(field_at(file, 48, 4));
    for (std::size_t offset = 0; offset < directory.size(); offset += 128) {
        const std::string_view entry = std::string_view(directory).substr(offset);
        if (!entry.starts_with("W\0o\0r\0k\0b\0o\0o\0k\0\0"sv) && !entry.starts_with("B\0o\0o\0k\0\0"sv)) continue;
        const std::uint64_t first = field_at(entry, 116, 4);
        const std::uint64_t size = field_at(entry, 120, 4);
        if (size >= field_at(file, 56, 4)) return sectors.chain(first).substr(0, size);
        // A short stream lies in small sectors, within the stream of the root entry.
        const std::string root = sectors.chain(field_at(directory, 116, 4));
        return Sectors{root, 64, sectors.chain(field_at(file, 60, 4))}.chain(first).substr(0, size);
    }
    return {};
}

} // namespace fovea::tables
