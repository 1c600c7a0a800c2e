#include "kernel/core/config/toml.hpp"
#include "kernel/core/io/files.hpp"

// Some of toml++'s assertions fail on a mistyped config, just before it reports the fault. So they must neither
// abort nor, as they would with NDEBUG, become assumptions for the optimiser.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace fovea::kernel {
namespace {

InputError too_deep(const Origin& origin) {
    return origin.error(fmt::format("a config may be at most {} levels deep", deepest_config));
}

/// `numbered`: the origin is a file, so each node gets its line.
Node convert(const toml::node& source, const Origin& file, bool numbered, std::size_t depth) {
    Node node{Value(), file};
    if (numbered && depth > 0) node.origin.place += fmt::format(":{}", source.source().begin.line);
    if (depth > deepest_config) throw too_deep(node.origin);

    if (const auto* table = source.as_table()) {
        // toml++ sorts keys; messages and results should follow the file.
        std::vector<std::pair<std::string_view, const toml::node*>> entries;
        for (const auto& [key, item] : *table) entries.emplace_back(key.str(), &item);
        std::ranges::stable_sort(
            entries, [](const auto& a, const auto& b) { return a.second->source().begin < b.second->source().begin; });
        node.value = Value::table();
        for (const auto& [key, item] : entries) {
            node.keys.emplace_back(key);
            node.items.push_back(convert(*item, file, numbered, depth + 1));
        }
    } else if (const auto* array = source.as_array()) {
        node.value = Value::list();
        for (const toml::node& item : *array) node.items.push_back(convert(item, file, numbered, depth + 1));
    } else if (const auto* text = source.as_string()) node.value = text->get();
    else if (const auto* integer = source.as_integer()) node.value = integer->get();
    else if (const auto* number = source.as_floating_point()) node.value = number->get();
    else if (const auto* boolean = source.as_boolean()) node.value = boolean->get();
    else if (numbered) throw node.origin.error("no key takes a date or a time; put it in quotes if it is text");
    return node;
}

/// The length of the string or comment that `text` starts with. One that is not closed ends with its line.
std::size_t verbatim_length(std::string_view text) {
    const char mark = text.front();
    if (mark == '#') return std::min(text.find('\n'), text.size());
    const bool long_form = text.starts_with(std::string(3, mark));
    const std::string_view quote = text.substr(0, long_form ? 3 : 1);
    for (std::size_t at = quote.size(); at < text.size(); ++at) {
        if (text[at] == '\n' && !long_form) return at;
        if (text[at] == '\\' && mark == '"') ++at;
        else if (text.substr(at).starts_with(quote))
            return long_form ? std::min(text.find_first_not_of(mark, at), text.size()) : at + 1;
    }
    return text.size();
}

/// toml++ limits nested brackets, but recurses once for each dot of a key, which can overflow the stack.
void refuse_endless_keys(std::string_view text, const Origin& origin) {
    constexpr std::size_t more_than_any_sentence = 100;
    for (std::size_t dots = 0; !text.empty();) {
        const char c = text.front();
        if (c == '\n' || c == ',' || c == '=') dots = 0;
        if (c == '.' && ++dots > more_than_any_sentence) throw too_deep(origin);
        text.remove_prefix(c == '"' || c == '\'' || c == '#' ? verbatim_length(text) : 1);
    }
}

/// What usually lies behind a line that does not parse.
std::string advice_for(const std::string& line) {
    const auto has = [&](std::string_view part) { return line.find(part) != std::string::npos; };
    if (has("“") || has("”") || has("‘") || has("’")) return "\nuse straight quotes, not curly ones";
    if (has("\u00a0")) return "\nthe line holds a no-break space; type it again";
    if (has("\\")) return "\nwrite a path with forward slashes, or put it in single quotes";
    const std::size_t comma = line.find(',');
    const auto digit_at = [&](std::size_t i) { return i < line.size() && line[i] >= '0' && line[i] <= '9'; };
    if (comma != std::string::npos && digit_at(comma - 1) && digit_at(comma + 1))
        return "\nwrite a decimal with a point (0.5), and a list in brackets ([1, 2])";
    if (has("=") && !has("\"")) return "\ntext goes in double quotes";
    return "";
}

InputError explain(const toml::parse_error& error, const std::string& text, Origin origin) {
    std::istringstream lines(text);
    std::string line;
    for (std::size_t i = 0; i < error.source().begin.line; ++i) std::getline(lines, line);
    if (line.ends_with('\r')) line.pop_back();
    origin.place += fmt::format(":{}", error.source().begin.line);
    if (error.description().find("utf-8") != std::string_view::npos)
        return origin.error("the file is not in UTF-8\nsave it again with that encoding");
    return origin.error(fmt::format("{}\n| {:.200}{}", error.description(), line, advice_for(line)));
}

} // namespace

Node read_toml(const std::filesystem::path& file) {
    const Origin origin{file.string(), std::filesystem::absolute(file).parent_path()};
    const std::string text = read_file(file, largest_config + 1);
    if (text.size() > largest_config) throw origin.error("a config may be at most 1 MB");
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") || text.find('\0') < 4)
        throw origin.error("the file is in UTF-16\nsave it again as UTF-8");
    refuse_endless_keys(text, origin);
    try {
        return convert(toml::parse(text), origin, true, 0);
    } catch (const toml::parse_error& error) {
        throw explain(error, text, origin);
    }
}

std::optional<Node> parse_toml_value(const std::string& text, const Origin& origin) {
    refuse_endless_keys(text, origin);
    try {
        const toml::table document = toml::parse("value = " + text);
        Node node = convert(*document.get("value"), origin, false, 1);
        return node.value.is_null() ? std::nullopt : std::optional(std::move(node));
    } catch (const toml::parse_error&) {
        return std::nullopt;
    }
}

} // namespace fovea::kernel
