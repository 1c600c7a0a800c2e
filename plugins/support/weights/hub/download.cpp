#include "weights/hub/download.hpp"

#include "io/hash.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

namespace fovea::hub {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t megabyte = 1'000'000;

bool has_hash(const PendingFile& file, const std::string& hash) {
    const bool git = hash.size() == 40;
    files::Hash digest(git ? "SHA1" : "SHA256");
    if (git) digest.add(fmt::format("blob {}{}", file.size(), '\0'));
    return digest.add_file(file.path()).finish() == hash;
}

} // namespace

PendingFile::PendingFile(fs::path target)
    : target_(std::move(target)), path_(fmt::format("{}.{:08x}.incomplete", target_.string(), std::random_device()())) {
    std::error_code failure; // `write` reports it
    fs::create_directories(target_.parent_path(), failure);
    write({});
}

PendingFile::~PendingFile() {
    std::error_code failure;
    fs::remove(path_, failure);
}

void PendingFile::write(std::string_view bytes, std::uint64_t offset) {
    if (offset < size_) fs::resize_file(path_, offset);
    if (!(std::ofstream(path_, std::ios::binary | std::ios::app) << bytes << std::flush))
        throw Error(fmt::format("cannot write {}: {}\nset HF_HOME to a folder that has room and may be written",
                                target_.string(), std::strerror(errno)));
    size_ = offset + bytes.size();
}

void download(const Client& client, const std::string& path, const fs::path& blob, const std::string& name) {
    PendingFile file(blob);
    const auto save = [&](const Piece& piece) {
        file.write(piece.bytes, piece.offset);
        if (piece.total > megabyte) client.host().progress("MB", file.size() / megabyte, piece.total / megabyte, name);
    };
    // A fault on the way is unlikely to come twice, whereas a wrong file on the server stays wrong.
    for (int round = 0; round < 2; ++round) {
        file.write({});
        client.retry([&] {
            const Reply reply = client.get(path, save, file.size());
            const bool nothing_left = reply.status == 416 && file.size() > 0;
            if (!reply.ok() && !nothing_left)
                throw Error(fmt::format("cannot download {}: status {}", name, reply.status));
        });
        if (!has_hash(file, blob.filename())) continue;
        file.commit();
        return;
    }
    throw Error(fmt::format("{} does not have the hash that the hub gives for it, so it was discarded\n"
                            "try again later, or check the mirror or proxy",
                            name));
}

} // namespace fovea::hub
