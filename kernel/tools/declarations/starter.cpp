#include "kernel/tools/declarations/starter.hpp"

#include "kernel/core/config/toml.hpp"
#include "kernel/core/plugins/choice.hpp"
#include "kernel/tools/console.hpp"
#include "kernel/tools/declarations/examples.hpp"
#include "kernel/tools/declarations/parameters.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace fovea::kernel {
namespace {

constexpr std::size_t comment_column = 32;
constexpr std::size_t page_width = 120;

/// A table of the config. One that the task can do without is written behind #.
struct Section {
    std::string prefix; ///< of its keys, as in an override
    bool active = true;
};

bool is_section(const Value& parameter) {
    const Value& form = item_of(parameter)["type"];
    const bool free_tables = form == "any" && parameter["type"] == "list";
    return is_top_level(parameter) && (form == "plugin" || form == "table" || free_tables);
}

std::string comment_on(const Value& parameter) {
    std::string help = parameter["help"].value_or("");
    return parameter.has("choices") ? fmt::format("{} ({})", help, allowed_text(parameter)) : help;
}

class Writer {
public:
    explicit Writer(const Catalogue& catalogue) : catalogue_(&catalogue) {}

    Starter write(const Entry& task) {
        const std::vector<Value>& parameters = task.manifest["parameters"].items();
        line("", task.manifest["about"].value_or(task.name));
        line("", "Give a value wherever it says FILL IN. Paths start from this file. A line behind a # is optional, "
                 "and shows its default, or in capitals what it takes. `fovea describe TYPE` lists all the keys of a "
                 "type.");
        starter_.text += '\n';
        for (const Value& parameter : parameters)
            if (is_top_level(parameter) && !is_section(parameter)) key({}, parameter);
        if (!starter_.text.ends_with("\n\n")) starter_.text += '\n';
        line("[task]");
        line("type = " + inline_toml(task.name));
        for (const Value& parameter : parameters)
            if (!is_top_level(parameter)) key({"task."}, parameter);
        for (const Value& parameter : parameters)
            if (is_section(parameter)) section(parameter);
        return starter_;
    }

private:
    /// The comment is wrapped at the page's width.
    void line(std::string code, const std::string& comment = {}) {
        const std::size_t indent = code.empty() ? 0 : std::max(comment_column, code.size() + 2);
        std::istringstream words(printable(comment));
        bool open = false;
        for (std::string word; words >> word;) {
            if (open && code.size() + 1 + word.size() > page_width) {
                starter_.text += std::exchange(code, "") + '\n';
                open = false;
            }
            if (!std::exchange(open, true)) code.append(indent - code.size(), ' ') += '#';
            code += ' ' + word;
        }
        starter_.text += code + '\n';
    }

    void assign(bool active, const std::string& name, const std::string& value, const std::string& comment) {
        line(fmt::format("{}{} = {}", active ? "" : "# ", name, value), comment);
    }

    void blank(const Section& section, const std::string& name, const std::string& value, const std::string& comment) {
        const auto lines = static_cast<std::size_t>(std::ranges::count(starter_.text, '\n'));
        if (section.active) starter_.blanks.push_back({lines + 1, section.prefix + name});
        assign(section.active, name, value, (section.active ? "FILL IN. " : "") + comment);
    }

    void key(const Section& section, const Value& parameter) {
        const std::string& name = parameter["name"].text();
        const std::string fallback = default_text(parameter);
        if (is_required(parameter)) blank(section, name, example_value(*catalogue_, parameter), comment_on(parameter));
        else
            assign(false, name, fallback.empty() ? placeholder(*catalogue_, parameter) : fallback,
                   comment_on(parameter));
    }

    void section(const Value& parameter) {
        const Value& item = item_of(parameter);
        const std::string kind = item["kind"].value_or("");
        const std::string& name = parameter["name"].text();
        const bool listed = parameter["type"] == "list";
        const Section section{name + (listed ? ".0." : "."), is_required(parameter) || parameter.has("default")};
        if (!section.active && !kind.empty() && catalogue_->names(kind).empty()) return;

        starter_.text += '\n';
        line((section.active ? "" : "# ") + (listed ? "[[" + name + "]]" : '[' + name + ']'), comment_on(parameter));
        for (const Value& inner : item["parameters"].items()) key(section, inner);
        if (kind.empty()) return;
        if (catalogue_->default_of(kind) == nullptr && !readers_of(*catalogue_, kind).empty()) weights(section, kind);
        else plugin(section, kind, parameter["sweep"].value_or(""));
    }

    void weights(const Section& section, const std::string& kind) {
        std::set<std::string> patterns;
        for (const Entry* entry : readers_of(*catalogue_, kind))
            for (const Value& pattern : entry->manifest["files"].items()) patterns.insert(pattern.text());
        blank(section, "weights", R"("PATH")", fmt::format("A folder, or one of: {}", fmt::join(patterns, " ")));
        assign(false, "type", R"("TYPE")",
               fmt::format("If not the one that reads the weights ({})", fmt::join(catalogue_->names(kind), " | ")));
    }

    /// To stay short it shows only what is required or swept, and the files that the whole kind can read.
    void plugin(const Section& section, const std::string& kind, const std::string& sweep) {
        const Entry& entry = example_plugin(*catalogue_, kind, sweep);
        std::vector<std::string> others = catalogue_->names(kind);
        std::erase(others, entry.name);
        assign(section.active, "type", inline_toml(entry.name),
               others.empty() ? "" : fmt::format("Or {}", fmt::join(others, ", ")));
        for (const Value& parameter : entry.manifest["parameters"].items()) {
            const bool swept = parameter["name"] == sweep;
            if (swept && parameter.has("default"))
                assign(section.active, sweep, '[' + default_text(parameter) + ']', comment_on(parameter));
            else if (swept || is_required(parameter) || (parameter.has("shared") && parameter["type"] == "path"))
                key(section, parameter);
        }
    }

    const Catalogue* catalogue_;
    Starter starter_;
};

} // namespace

Starter starter_config(const Catalogue& catalogue, const Entry& task) {
    return Writer(catalogue).write(task);
}

} // namespace fovea::kernel
