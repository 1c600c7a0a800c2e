#include "weights/zip.hpp"

#include "weights/byte_reader.hpp"

namespace fovea::weights {
namespace {

constexpr std::uint32_t in_zip64 = 0xffffffff;

/// A reader just past the signature that must stand at `offset`.
ByteReader record_at(std::string_view bytes, std::uint64_t offset, std::string_view signature) {
    ByteReader reader(bytes);
    if (reader.skip(offset).take(signature.size()) != signature)
        throw InputError("its zip archive is damaged\ncopy or download it again");
    return reader;
}

std::string_view central_directory(std::string_view bytes) {
    constexpr std::size_t locator_size = 20;
    const std::size_t end = bytes.rfind("PK\5\6");
    ByteReader record = record_at(bytes, end, "PK\5\6");
    std::uint64_t size = record.skip(8).number<std::uint32_t>();
    std::uint64_t offset = record.number<std::uint32_t>();
    if (end >= locator_size && bytes.substr(end - locator_size).starts_with("PK\6\7")) {
        const auto end64 = record_at(bytes, end - locator_size, "PK\6\7").skip(4).number<std::uint64_t>();
        record = record_at(bytes, end64, "PK\6\6");
        size = record.skip(36).number<std::uint64_t>();
        offset = record.number<std::uint64_t>();
    }
    return ByteReader(bytes).skip(offset).take(size);
}

/// The extra field that holds, in order, those sizes and offsets that overflow 32 bits.
std::string_view zip64_field(std::string_view extra) {
    for (ByteReader fields(extra); !fields.done();) {
        const auto id = fields.number<std::uint16_t>();
        const std::string_view field = fields.take(fields.number<std::uint16_t>());
        if (id == 1) return field;
    }
    return {};
}

std::pair<std::string_view, ZipEntry> read_entry(ByteReader& directory, std::string_view bytes) {
    ByteReader header = record_at(directory.take(46), 0, "PK\1\2");
    const auto method = header.skip(6).number<std::uint16_t>();
    std::uint64_t stored_size = header.skip(8).number<std::uint32_t>();
    std::uint64_t full_size = header.number<std::uint32_t>();
    const std::string_view name = directory.take(header.number<std::uint16_t>());
    ByteReader wide(zip64_field(directory.take(header.number<std::uint16_t>())));
    directory.skip(header.number<std::uint16_t>());
    std::uint64_t offset = header.skip(8).number<std::uint32_t>();
    for (std::uint64_t* number : {&full_size, &stored_size, &offset})
        if (*number == in_zip64) *number = wide.number<std::uint64_t>();

    ByteReader local = record_at(bytes, offset, "PK\3\4");
    const auto name_length = local.skip(22).number<std::uint16_t>();
    const auto extra_length = local.number<std::uint16_t>();
    return {name, {local.skip(name_length + extra_length).take(stored_size), method != 0}};
}

} // namespace

std::map<std::string_view, ZipEntry> zip_entries(std::string_view bytes) {
    std::map<std::string_view, ZipEntry> entries;
    for (ByteReader directory(central_directory(bytes)); !directory.done();)
        entries.insert(read_entry(directory, bytes));
    return entries;
}

} // namespace fovea::weights
