#include "markup.hpp"

#include <fmt/format.h>

namespace fovea::html {
namespace {

bool is_control(char letter) {
    return static_cast<unsigned char>(letter) < ' ';
}

} // namespace

std::string escape(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        if (letter == '&') safe += "&amp;";
        else if (letter == '<') safe += "&lt;";
        else if (letter == '>') safe += "&gt;";
        else if (letter == '"') safe += "&quot;";
        else if (is_control(letter) && letter != '\n' && letter != '\t') safe += "\uFFFD"; // a saved SVG must be XML
        else safe += letter;
    }
    return safe;
}

std::string escape(const Value& table, std::string_view key) {
    return escape(table[key].value_or(""));
}

std::string quote_json(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (is_control(letter) || letter == '"' || letter == '\\' || letter == '<')
            quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
        else quoted += letter;
    }
    return quoted + '"';
}

std::string figure(const Value& block, std::string_view attributes, std::string_view content) {
    std::string caption = escape(block, "caption");
    if (!caption.empty()) caption = fmt::format(R"(<p class="caption">{}</p>)", caption);
    return fmt::format("<figure {}><figcaption><b>{}</b></figcaption>\n{}{}</figure>\n", attributes,
                       escape(block, "title"), content, caption);
}

} // namespace fovea::html
