#include "kernel/core/config/overrides.hpp"

#include "kernel/core/config/toml.hpp"
#include "kernel/core/io/files.hpp"

#include <fovea/grid.hpp>

#include <fmt/ranges.h>

#include <charconv>
#include <span>
#include <sstream>

namespace fovea::kernel {
namespace {

std::vector<std::string> split_key(const std::string& dotted, const Origin& origin) {
    std::vector<std::string> keys(1);
    for (const char c : dotted) {
        if (c == '.') keys.emplace_back();
        else if (c == '"' && keys.front() == grid_section) continue; // a grid's key, quoted as in the file
        else if (c != ' ' || !keys.back().empty()) keys.back() += c;
    }
    for (std::string& key : keys) {
        key.erase(key.find_last_not_of(' ') + 1);
        if (key.empty()) throw origin.error("a part of the key is empty");
    }
    if (keys.size() > deepest_config)
        throw origin.error(fmt::format("a config may be at most {} levels deep", deepest_config));
    return keys;
}

std::optional<std::size_t> as_index(const std::string& key) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
    return error == std::errc() && end == key.data() + key.size() ? std::optional(index) : std::nullopt;
}

/// The child of `node` that `key` names, made if it is missing. One table and a list of one are alike here.
Node& step(Node& node, const std::string& key, bool last, const Origin& origin) {
    const std::optional<std::size_t> index = as_index(key);
    // A number that ends the key may be a label (data.label_map.0=healthy); elsewhere it is a place in a list.
    if (index && !node.value.is_list() && !(last && node.value.is_table())) {
        Node list{Value::list(), node.origin};
        if (node.value != Value::table() || !node.items.empty()) list.items.push_back(std::move(node));
        node = std::move(list);
    }
    if (node.value.is_list()) {
        if (!index && node.items.size() == 1) return step(node.items.front(), key, last, origin);
        if (!index || *index > node.items.size())
            throw origin.error(fmt::format("\"{}\" is no place in this list of {}\nsay which one by its number, "
                                           "counted from 0",
                                           key, node.items.size()));
        if (*index == node.items.size()) node.items.push_back({Value::table(), origin});
        return node.items[*index];
    }
    if (!node.value.is_table()) throw origin.error(fmt::format("what stands before \"{}\" is not a table", key));
    Node* existing = node.find(key);
    return existing != nullptr ? *existing : node.set(key, {Value::table(), origin});
}

using KeyParts = std::span<const std::string>;

std::string dotted_key(KeyParts parts) {
    return fmt::to_string(fmt::join(parts, "."));
}

/// How many of the first parts spell a key that this table has, since a grid's keys hold dots; 0 if none do.
std::size_t parts_in_key(const Node& table, KeyParts parts) {
    std::size_t count = parts.size();
    while (count > 0 && table.find(dotted_key(parts.first(count))) == nullptr) --count;
    return count;
}

/// Whether a grid sets this key, or the table that holds it.
bool is_varied(const Node& grid, KeyParts parts) {
    const std::size_t count = parts_in_key(grid, parts);
    if (count == 0) return false;
    const Node& found = *grid.find(dotted_key(parts.first(count)));
    return found.value.is_list() || is_varied(found, parts.subspan(count));
}

constexpr const char* quote_it = "\nif it holds spaces, quotes or braces, put the whole override in single quotes";

/// What is no TOML is text, or a list of bare words: a shell makes [a,b] of ["a","b"].
Node bare_value(const std::string& text, const Origin& origin) {
    if (!text.starts_with('[') || text.find(']') < text.size() - 1) return {text, origin};
    if (!text.ends_with(']') || text.find_first_of("[{\"'", 1) != std::string::npos)
        throw origin.error(std::string("the list is not whole") + quote_it);
    Value words = Value::list();
    std::istringstream items(text.substr(1, text.size() - 2));
    for (std::string word; std::getline(items >> std::ws, word, ',');)
        words.push(word.erase(word.find_last_not_of(' ') + 1));
    return Node::of(words, origin);
}

void assign(Node& config, const std::string& assignment, const std::string& place) {
    const Origin origin{place, std::filesystem::current_path()};
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
        throw origin.error(std::string("an override has the form key=value, such as data.sample=20") + quote_it);

    const std::string text = assignment.substr(equals + 1);
    std::optional<Node> parsed = parse_toml_value(text, origin);
    Node value = parsed ? std::move(*parsed) : bare_value(text, origin);
    if (!value.value.is_text()) value.typed = text;

    const std::string key = assignment.substr(0, equals);
    if (const Node* grid = config.find(grid_section); grid != nullptr && is_varied(*grid, split_key(key, origin)))
        throw origin.error(fmt::format("[grid] sets this key, so no run would get this value\ngive it to the grid, as "
                                       "in grid.{}=[VALUE]",
                                       key));
    set_key(config, key, std::move(value));
}

} // namespace

void set_key(Node& config, const std::string& dotted, Node value, OtherType other_type) {
    const std::vector<std::string> keys = split_key(dotted, value.origin);
    if (as_index(keys.front())) throw value.origin.error("a key cannot start with a number");
    Node* node = &config;
    for (KeyParts rest = keys; !rest.empty();) {
        std::size_t count = parts_in_key(*node, rest);
        if (count == 0) count = node == config.find(grid_section) ? rest.size() : 1;
        const std::string key = dotted_key(rest.first(count));
        rest = rest.subspan(count);
        if (other_type == OtherType::starts_anew && key == "type" && rest.empty()) {
            Node& table = node->value.is_list() && node->items.size() == 1 ? node->items.front() : *node;
            const Node* type = table.find(key);
            if (type != nullptr && type->value != value.value) table = {Value::table(), value.origin};
        }
        node = &step(*node, key, rest.empty(), value.origin);
    }
    *node = std::move(value);
}

void apply_override(Node& config, const std::string& assignment) {
    assign(config, assignment, assignment);
}

void apply_overrides_in(Node& config, const std::filesystem::path& file) {
    const std::string text = read_file(file, largest_config + 1);
    if (text.size() > largest_config) throw InputError("a config may be at most 1 MB");
    for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        const std::string line = text.substr(start, end - start);
        if (const std::size_t first = line.find_first_not_of(" \t"); first != std::string::npos && line[first] != '#')
            assign(config, line, fmt::format("{}:{}", file.string(), number));
        start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
}

} // namespace fovea::kernel
