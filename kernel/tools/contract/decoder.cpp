#include "kernel/tools/contract/kinds.hpp"

#include <fovea/abi/decoder.h>
#include <fovea/random.hpp>

#include <algorithm>

namespace fovea::kernel::contract {
namespace {

/// Bytes that a signature matches.
std::string start_of_file(const Value& signature) {
    const std::string& digits = signature["bytes"].text();
    std::string bytes(signature["offset"].value_or(std::size_t{0}), '\0');
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        const std::string pair = digits.substr(i, 2);
        expect(pair == "??" || (pair.size() == 2 && pair.find_first_not_of("0123456789abcdef") == std::string::npos),
               "the signature \"{}\" is not bytes in lower-case hexadecimal", digits);
        bytes += static_cast<char>(pair == "??" ? 0 : std::stoi(pair, nullptr, 16));
    }
    return bytes;
}

void expect_refusal_or_image(const TestedPlugin& subject, const std::string& bytes) {
    std::vector<fovea_raster> taken;
    const auto take = [](void* argument, const fovea_raster* raster) {
        static_cast<std::vector<fovea_raster>*>(argument)->push_back(*raster);
    };
    const auto decode = subject.find<fovea_decoder>(FOVEA_DECODER_ID)->decode;
    if (!accepted([&] { ask("decode", decode, subject.self(), bytes.data(), bytes.size(), +take, &taken); })) return;
    expect(taken.size() == 1, "it succeeded, and called `take` {} times", taken.size());
    const fovea_raster& raster = taken.front();
    expect(raster.height > 0 && raster.width > 0 && (raster.bits == 8 || raster.bits == 16),
           "it gave {} x {} pixels of {} bits", raster.height, raster.width, raster.bits);
}

} // namespace

void check_decoder(const Checks& checks, TestHost& test_host) {
    std::vector<std::string> starts{""};
    checks.need("formats", "it says which files are its own", [&] {
        const Value& manifest = test_host.manifest();
        expect(manifest["files"].size() + manifest["signatures"].size() > 0, "it has no `files` and no `signatures`");
        for (const Value& pattern : manifest["files"].items())
            expect(pattern.text().starts_with("*.") && pattern.text().find_first_of("*?[.", 2) == std::string::npos,
                   "\"{}\" is not of the form *.png", pattern.text());
        if (manifest.has("signatures")) starts.clear();
        for (const Value& signature : manifest["signatures"].items()) starts.push_back(start_of_file(signature));
    });
    checks.check("damage", "a short or damaged file is refused as bad input, or read whole", [&] {
        const TestedPlugin subject = test_host.subject();
        Random random(0);
        for (std::string bytes : starts)
            for (const std::size_t more : {0, 1, 7, 50, 1000}) {
                std::generate_n(std::back_inserter(bytes), more, [&] { return static_cast<char>(random.bits()); });
                expect_refusal_or_image(subject, bytes);
            }
    });
}

} // namespace fovea::kernel::contract
