#include "kernel/core/config/grid_axes.hpp"

#include "kernel/core/config/grid_labels.hpp"
#include "kernel/core/config/overrides.hpp"
#include "kernel/core/config/toml.hpp"

#include <fovea/grid.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::kernel {
namespace {

struct Setting {
    std::string key;
    Node value;
    OtherType other_type;
};

/// Nested tables and dotted keys come to the same. A list stays whole.
void flatten(const Node& table, const std::string& prefix, std::vector<Setting>& into) {
    for (std::size_t i = 0; i < table.keys.size(); ++i) {
        if (table.items[i].value.is_table()) flatten(table.items[i], prefix + table.keys[i] + '.', into);
        else into.push_back({prefix + table.keys[i], table.items[i], OtherType::starts_anew});
    }
}

void refuse_repeated_values(const GridAxis& axis) {
    const Value values = axis.values.plain();
    for (std::size_t i = 0; i < values.size(); ++i)
        if (std::ranges::count(values.items(), values.at(i)) > 1)
            throw axis.values.items[i].origin.error(
                fmt::format("{} has the value {:.80} twice\nleave out one", axis.key, inline_toml(values.at(i))));
}

} // namespace

std::vector<std::string> GridAxis::labels() const {
    if (!named) {
        refuse_repeated_values(*this);
        return labels_of(values.plain().items());
    }
    std::vector<std::string> names;
    for (const Node& variant : values.items) {
        const Node* name = variant.find("name");
        if (name == nullptr || name->value == "" || !(name->value.is_text() || name->value.is_number()))
            throw variant.origin.error(fmt::format("{} number {} has no name\ngive each one, as in name = \"standard\"",
                                                   key, names.size() + 1));
        names.push_back(name->value.is_text() ? name->value.text() : fmt::to_string(name->value.number()));
        if (!all_differ(names))
            throw name->origin.error(
                fmt::format("two variants are called \"{}\"\ngive each a name of its own", names.back()));
    }
    return names;
}

std::vector<GridAxis> read_axes(const Node& grid, const std::vector<std::string>& known) {
    constexpr const char* example = R"(as in seed = [0, 1, 2] or "model.weights" = ["a", "b"])";
    std::vector<Setting> lists;
    flatten(grid, "", lists);
    if (lists.empty()) throw grid.origin.error(fmt::format("[grid] must be a table of lists\nwrite it {}", example));
    std::vector<GridAxis> axes;
    axes.reserve(lists.size());
    for (const Setting& list : lists) {
        if (list.value.items.empty())
            throw list.value.origin.error(
                fmt::format("\"{}\" of [grid] must be a list of one value or more\nwrite it {}", list.key, example));
        // Any other key is taken for a config's, so that a misspelt one is refused.
        const bool has_names = list.value.items[0].find("name") != nullptr;
        const bool is_free = list.key.find('.') == std::string::npos && std::ranges::count(known, list.key) == 0;
        axes.push_back({list.key, list.value, is_free && has_names});
    }
    return axes;
}

Node apply_axes(Node& config, const std::vector<GridAxis>& axes, const std::vector<std::size_t>& places) {
    std::vector<Setting> settings;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const Node& value = axes[i].values.items[places[i]];
        if (axes[i].named) flatten(value.without("name"), "", settings);
        else settings.push_back({axes[i].key, value, OtherType::keeps_the_rest});
    }
    // What replaces a whole table or list goes before what changes a part of it.
    std::ranges::stable_sort(settings, {}, [](const Setting& setting) {
        return std::pair(std::ranges::count(setting.key, '.'), !setting.key.ends_with(".type"));
    });
    Node applied{Value::table(), config.origin};
    for (const Setting& setting : settings) {
        if (applied.find(setting.key) != nullptr)
            throw setting.value.origin.error(fmt::format("{} is given twice\nleave out one", setting.key));
        set_key(config, setting.key, applied.set(setting.key, setting.value), setting.other_type);
        if (config.find(grid_section) != nullptr)
            throw setting.value.origin.error("a grid cannot set a grid\nput all its keys into the one [grid]");
    }
    return applied;
}

} // namespace fovea::kernel
