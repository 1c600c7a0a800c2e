#include "pictures.hpp"

#include "io/base64.hpp"
#include "io/bytes.hpp"
#include "markup.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::html {
namespace {

/// With the longest table, this keeps a report under 20 MB.
constexpr std::uintmax_t most_bytes = 7'000'000;

} // namespace

Gallery::Gallery(Host host, const std::filesystem::path& directory)
    : host_(host), directory_(std::filesystem::canonical(directory)) {}

std::string Gallery::render(const Value& block) {
    std::string html = R"(<div class="shots">)";
    for (const Value& shot : block["shots"].items()) {
        const std::string file = shot["file"].value_or("");
        const std::string caption = escape(shot, "caption");
        try {
            html += fmt::format(R"(<div><img src="{}" alt="{}">)", data_url(file),
                                caption.empty() ? escape(block, "title") : caption);
        } catch (const InputError& error) {
            html +=
                fmt::format(R"(<div><p class="absent">{} is not shown: {}</p>)", escape(file), escape(error.what()));
            if (!std::exchange(warned_, true))
                host_.warn(fmt::format("the report leaves out the picture {}: {}\nit marks each such gap", file,
                                       error.what()));
        }
        html += fmt::format("<p>{}</p></div>", caption);
    }
    return figure(block, block["shots"].size() > 4 ? R"(class="pictures wide")" : R"(class="pictures")",
                  html + "</div>");
}

std::string Gallery::data_url(const std::string& file) {
    std::error_code fault;
    const std::filesystem::path path = std::filesystem::canonical(directory_ / file, fault);
    if (fault || !std::filesystem::is_regular_file(path)) throw InputError("there is no such file");
    if (std::ranges::mismatch(directory_, path).in1 != directory_.end())
        throw InputError("it lies outside the run directory");
    if (bytes_ + std::filesystem::file_size(path) > most_bytes) throw InputError("the page would be too large");

    const std::string bytes = files::read_bytes(path);
    const bool png = bytes.starts_with("\x89PNG");
    if (!png && !bytes.starts_with("\xff\xd8\xff")) throw InputError("it is neither JPEG nor PNG");
    bytes_ += bytes.size();
    return fmt::format("data:image/{};base64,{}", png ? "png" : "jpeg", files::base64(bytes));
}

} // namespace fovea::html
