#include "io/hash.hpp"

#include <fovea/error.hpp>

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <fstream>

namespace fovea::files {

Hash::Hash(const char* algorithm) : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    if (EVP_DigestInit(static_cast<EVP_MD_CTX*>(context_.get()), EVP_get_digestbyname(algorithm)) != 1)
        throw Error(fmt::format("OpenSSL offers no {}", algorithm));
}

Hash& Hash::add(std::string_view bytes) {
    EVP_DigestUpdate(static_cast<EVP_MD_CTX*>(context_.get()), bytes.data(), bytes.size());
    return *this;
}

Hash& Hash::add_file(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string piece(std::size_t{1} << 18, '\0');
    while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
        add(std::string_view(piece).substr(0, stream.gcount()));
    if (!stream.eof()) throw InputError(fmt::format("cannot read {}", file.string()));
    return *this;
}

std::string Hash::finish() {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned length = 0;
    EVP_DigestFinal_ex(static_cast<EVP_MD_CTX*>(context_.get()), digest.data(), &length);
    return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + length, ""));
}

} // namespace fovea::files
