#include "io/csv_writer.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <cstdlib>

namespace fovea::files {
namespace {

bool starts_formula(const std::string& text) {
    const std::size_t first = text.find_first_not_of(' ', text.find_first_not_of('\''));
    if (first == std::string::npos || text.find_first_of("=+-@\t\r", first) != first) return false;
    // A label such as -1 is only a number.
    return text[first] == '=' || text[first] == '@' ||
           text.find_first_not_of("0123456789.", first + 1) != std::string::npos;
}

/// As "007", "1e5", "inf" and "True" do.
bool looks_like_value(std::string text) {
    std::erase(text, ' ');
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    char* end = nullptr;
    (void)std::strtod(text.c_str(), &end);
    return (!text.empty() && *end == '\0') || text == "true" || text == "false";
}

std::string text_cell(std::string text) {
    if (starts_formula(text)) text.insert(0, 1, '\'');
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos && !looks_like_value(text)) return text;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

std::string cell(const Value& value) {
    if (value.is_text()) return text_cell(value.text());
    if (value.type() == FOVEA_BOOLEAN) return value.as<bool>() ? "true" : "false";
    if (value.type() == FOVEA_INTEGER) return std::to_string(value.as<std::int64_t>());
    return std::isfinite(value.number()) ? fmt::format("{:.7g}", value.number()) : "";
}

} // namespace

CsvWriter::CsvWriter(const std::vector<std::string>& header) {
    row({header.begin(), header.end()});
}

void CsvWriter::row(const std::vector<Value>& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) text_ += (i == 0 ? "" : ",") + cell(cells[i]);
    text_ += '\n';
}

} // namespace fovea::files
