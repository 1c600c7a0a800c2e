#include "kernel/tools/declarations/examples.hpp"

#include "kernel/core/config/toml.hpp"
#include "kernel/tools/declarations/parameters.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace fovea::kernel {
namespace {

struct Example {
    const Catalogue* catalogue;
    bool valid; ///< as TOML, and for the parameter

    std::string value(const Value& type, const Value& parameter, std::size_t depth = 0) const {
        const std::string& form = type["type"].text();
        if (form == "list") return '[' + value(type["of"], parameter, depth) + ']';
        if (form == "map") return "{ NAME = " + value(type["of"], parameter, depth) + " }";
        if (form == "table") return table({}, type["parameters"], depth);
        if (form == "plugin") {
            const Entry& entry = example_plugin(*catalogue, type["kind"].text());
            return table({"type = " + inline_toml(entry.name)}, entry.manifest["parameters"], depth);
        }
        if (parameter["choices"].size() > 0) return inline_toml(parameter["choices"].at(0));
        if (form == "text") return R"("TEXT")";
        if (form == "path") return R"("PATH")";
        if (form == "boolean") return "true";
        if (form == "any") return valid ? "{}" : "VALUE";
        // fmin and fmax pass over a limit that is not declared.
        const double allowed = std::fmin(std::fmax(1, parameter["min"].number()), parameter["max"].number());
        const std::string number = valid ? fmt::to_string(allowed) : "NUMBER";
        return form == "range" ? fmt::format("[{0}, {0}]", number) : number;
    }

    std::string table(std::vector<std::string> entries, const Value& parameters, std::size_t depth) const {
        if (depth > deepest_config)
            throw InputError("the installed plugins need each other without end\n`fovea list` shows them");
        for (const Value& parameter : parameters.items())
            if (is_required(parameter))
                entries.push_back(parameter["name"].text() + " = " + value(parameter, parameter, depth + 1));
        return entries.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(entries, ", "));
    }
};

} // namespace

const Entry& example_plugin(const Catalogue& catalogue, std::string_view kind, std::string_view sweep) {
    if (const Entry* entry = catalogue.default_of(kind)) return *entry;
    const auto merit = [&](const Entry& entry) {
        const Value& parameters = entry.manifest["parameters"];
        return std::tuple(-std::ranges::count_if(parameters.items(), is_required),
                          find_parameter(parameters, sweep) != nullptr, parameters.size());
    };
    const Entry* best = nullptr;
    for (const Entry& entry : catalogue.entries())
        if (entry.kind == kind && (best == nullptr || merit(entry) > merit(*best))) best = &entry;
    if (best == nullptr)
        throw InputError(fmt::format("no {} plugin is installed\nname the folder of one with --plugin-dir", kind));
    return *best;
}

std::string example_value(const Catalogue& catalogue, const Value& parameter) {
    return Example{&catalogue, true}.value(parameter, parameter);
}

std::string placeholder(const Catalogue& catalogue, const Value& parameter) {
    return Example{&catalogue, false}.value(parameter, parameter);
}

} // namespace fovea::kernel
