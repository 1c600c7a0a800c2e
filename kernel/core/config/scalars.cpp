#include "kernel/core/config/scalars.hpp"

#include "kernel/core/config/spelling.hpp"
#include "kernel/core/config/toml.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/core/plugins/choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace fovea::kernel {
namespace {

double number(const Value& parameter, const Node& node, const std::string& subject) {
    if (!node.value.is_number() || !std::isfinite(node.value.number())) throw mismatch(node, subject, "a number");
    const double given = node.value.number();
    if (given < parameter["min"].number() || given > parameter["max"].number()) {
        const bool huge = std::abs(given) > std::numeric_limits<int>::max();
        throw mismatch(node, subject, huge ? "nearer to 0" : limits_of(parameter));
    }
    return given;
}

Value integer(const Value& parameter, const Node& node, const std::string& subject) {
    const double given = number(parameter, node, subject);
    if (node.value.type() == FOVEA_INTEGER) return node.value;
    if (given != std::round(given) || std::abs(given) > 0x1p53) throw mismatch(node, subject, "a whole number");
    return static_cast<std::int64_t>(given);
}

Value range(const Value& parameter, const Node& node, const std::string& subject) {
    const bool listed = node.value.is_list();
    if (listed && node.items.size() != 2) throw mismatch(node, subject, "[low, high], or one number to fix it");
    const double low = number(parameter, listed ? node.items[0] : node, subject);
    const double high = number(parameter, listed ? node.items[1] : node, subject);
    if (low > high) throw mismatch(node, subject, "[low, high] in that order");
    return Value::list({low, high});
}

std::string text(const Value& parameter, const Node& node, const std::string& subject) {
    std::string given;
    if (node.value.is_text()) given = node.value.text();
    else if (node.value.is_list() || node.value.is_table()) throw mismatch(node, subject, "text");
    else if (!node.typed.empty()) given = node.typed;
    else if (node.value.type() == FOVEA_INTEGER) given = inline_toml(node.value); // grades are often bare numbers
    else throw mismatch(node, subject, "text in quotes");

    const auto choices = parameter["choices"].as<std::vector<std::string>>();
    if (!choices.empty() && std::ranges::find(choices, given) == choices.end())
        throw node.origin.error(fmt::format("{} cannot be \"{}\"\n{}it is one of: {}", subject, given,
                                            suggestion(given, choices), fmt::join(choices, ", ")));
    return given;
}

std::string path(const Node& node, const std::string& subject) {
    std::string given = text({}, node, subject);
    if (given.empty()) throw mismatch(node, subject, "a path");
    if (is_address(given)) return given;
    const char* home = std::getenv("HOME");
    if (home != nullptr && (given == "~" || given.starts_with("~/"))) given.replace(0, 1, home);

    // A link keeps its name, which may tell the format, unless a ".." comes after it and must follow it.
    std::filesystem::path whole;
    for (const std::filesystem::path& part : node.origin.base / given) {
        std::error_code missing;
        if (part == ".." && std::filesystem::is_symlink(whole, missing))
            whole = std::filesystem::weakly_canonical(whole, missing);
        if (part == "..") whole = whole.parent_path();
        else if (part != "." && !part.empty()) whole /= part;
    }
    // JSON, like TOML, cannot hold other bytes, so the run could not be resumed or repeated.
    if (parse_json(write_json(whole.string()), "") != whole.string())
        throw node.origin.error(fmt::format("the path {:?} is not in UTF-8\nrename it, or link to it", whole.string()));
    return whole.string();
}

} // namespace

InputError mismatch(const Node& node, const std::string& subject, const std::string& wanted) {
    return node.origin.error(fmt::format("{} must be {}, not {:.80}", subject, wanted, inline_toml(node.plain())));
}

std::string limits_of(const Value& parameter) {
    // The limits of an int say nothing about the parameter.
    const auto shown = [&](const char* key) {
        return std::abs(parameter[key].number()) < std::numeric_limits<int>::max();
    };
    const double least = parameter["min"].number();
    const double greatest = parameter["max"].number();
    if (shown("min") && shown("max")) return fmt::format("from {} to {}", least, greatest);
    if (shown("min")) return fmt::format("at least {}", least);
    return shown("max") ? fmt::format("at most {}", greatest) : "";
}

Value resolve_scalar(const std::string& type, const Value& parameter, const Node& node, const std::string& subject) {
    if (type == "number") return number(parameter, node, subject);
    if (type == "integer") return integer(parameter, node, subject);
    if (type == "range") return range(parameter, node, subject);
    if (type == "text" || type == "path") {
        Value read = type == "text" ? text(parameter, node, subject) : path(node, subject);
        if (node.resolved) *node.resolved = read;
        return read;
    }
    if (type == "boolean" && node.value.type() != FOVEA_BOOLEAN) throw mismatch(node, subject, "true or false");
    return node.plain();
}

} // namespace fovea::kernel
