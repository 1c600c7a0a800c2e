#include "kernel/core/config/grid.hpp"

#include "kernel/core/config/grid_axes.hpp"
#include "kernel/core/config/grid_labels.hpp"

#include <fovea/grid.hpp>
#include <fovea/listing_options.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::kernel {
namespace {

constexpr std::size_t most_combinations = 1000;

std::vector<std::string> swept_keys(const Entry& task) {
    std::vector<std::string> keys;
    for (const Value& parameter : task.manifest["parameters"].items())
        if (parameter["top_level"] == true && parameter["sweep"] == any_key) keys.push_back(parameter["name"].text());
    return keys;
}

/// Only the declarations tell which texts are paths, so resolving the combinations makes them absolute.
void watch_texts(Node& node, const std::filesystem::path& base = {}) {
    if (!base.empty()) node.origin.base = base;
    if (!node.resolved) node.resolved = std::make_shared<Value>();
    for (Node& item : node.items) watch_texts(item, base);
}

/// Each way to take one value from each axis. The last axis changes fastest.
std::vector<std::vector<std::size_t>> all_places(const std::vector<GridAxis>& axes) {
    std::vector<std::vector<std::size_t>> all(1);
    for (const GridAxis& axis : axes) {
        if (all.size() * axis.values.items.size() > most_combinations)
            throw axis.values.origin.error(
                fmt::format("a grid may have at most {} runs\nsplit it into several configs", most_combinations));
        for (const std::vector<std::size_t>& shorter : std::exchange(all, {}))
            for (std::size_t i = 0; i < axis.values.items.size(); ++i) all.emplace_back(shorter).push_back(i);
    }
    return all;
}

/// Runs that differ in their seed must still be measured on the same photographs.
void keep_sample(Node& config, const Node& base) {
    Node* data = config.find(data_section);
    if (data == nullptr || data->find("sample") == nullptr || data->find("sample_seed") != nullptr) return;
    const Node* seed = base.find("seed");
    data->set("sample_seed", seed != nullptr ? *seed : Node{0, base.origin});
}

/// With `word` in the place of `mark` in every text.
void substitute(Node& node, const std::string& mark, const std::string& word) {
    for (Node& item : node.items) substitute(item, mark, word);
    if (!node.value.is_text()) return;
    std::string text = node.value.text();
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += word.size())
        text.replace(at, mark.size(), word);
    node.value = text;
}

/// The last word of an axis's key, with any place in a list after it, unless another axis ends in it too.
std::string short_key(const GridAxis& axis, const std::vector<GridAxis>& axes) {
    const auto last_word = [](const GridAxis& each) {
        const std::size_t letter = each.key.find_last_not_of(".0123456789");
        return each.key.substr(each.key.rfind('.', letter) + 1);
    };
    return as_folder_names({std::ranges::count(axes, last_word(axis), last_word) > 1 ? axis.key : last_word(axis)})[0];
}

struct Expansion {
    std::vector<Combination> combinations;
    std::vector<GridRun> runs;
};

/// The runs' warnings and placements go to `whole`.
Expansion expand(const Node& base, const std::vector<GridAxis>& axes, Config& whole, const Catalogue& catalogue,
                 std::optional<Host> host) {
    const std::vector<std::vector<std::size_t>> all = all_places(axes);
    Expansion expansion;
    for (const std::vector<std::size_t>& places : all) {
        Node written = base;
        const Node overrides = apply_axes(written, axes, places);
        if (overrides.find("seed") != nullptr) keep_sample(written, base);
        const Config checked = resolve_config(written, catalogue, std::nullopt);
        for (const std::string& warning : checked.unused)
            if (std::ranges::count(whole.unused, warning) == 0) whole.unused.push_back(warning);
        std::ranges::copy(checked.placements, std::back_inserter(whole.placements));
        expansion.combinations.push_back({.name = "", .config = written.plain(), .overrides = overrides.plain()});
    }

    // The names follow from the absolute paths, so that a stored config gives the same ones.
    std::vector<std::vector<std::string>> labels(axes.size());
    std::vector<std::vector<std::string>> words(axes.size());
    std::ranges::transform(axes, labels.begin(), &GridAxis::labels);
    std::ranges::transform(labels, words.begin(), as_folder_names);
    for (std::size_t number = 0; number < all.size(); ++number) {
        Combination& combination = expansion.combinations[number];
        const std::vector<std::size_t>& places = all[number];
        for (std::size_t i = 0; i < axes.size(); ++i) {
            combination.name += fmt::format("{}{}-{}", i > 0 ? "_" : "", short_key(axes[i], axes), words[i][places[i]]);
            combination.labels.set(axes[i].key, labels[i][places[i]]);
        }
        Node written = Node::of(combination.config, {combination.name, base.origin.base});
        for (std::size_t i = 0; i < axes.size(); ++i)
            substitute(written, "${" + axes[i].key + '}', words[i][places[i]]);
        const Config config = resolve_config(written, catalogue, host);
        combination.config = config.document;
        combination.task = config.task;
        expansion.runs.push_back({combination.name, config.requirements});
    }
    return expansion;
}

/// With the defaults by which a stored config is told from an older release's, and may go on past an unreadable image.
Value with_data_defaults(Value document) {
    Value data = Value::table(
        {{"on_error", DatasetOptions().on_error}, {ListingOptions::format_key, ListingOptions().listing_format}});
    return document.set(data_section, data.update(document[data_section]));
}

} // namespace

const Entry* grid_task(const Node& written, const Catalogue& catalogue) {
    if (written.find(grid_section) == nullptr) return nullptr;
    const Value type = written.plain()["task"]["type"];
    const Entry* found = nullptr;
    for (const Entry& entry : catalogue.entries()) {
        if (entry.kind != "task" || !top_level_keys(entry).contains(grid_section)) continue;
        const bool runs_grids = std::ranges::count(swept_keys(entry), grid_section) > 0;
        if (!runs_grids && type == entry.name) return nullptr;
        if (runs_grids && found == nullptr) found = &entry;
    }
    return found;
}

Config resolve_grid(const Node& written, const Entry& task, const Catalogue& catalogue, std::optional<Host> host) {
    if (written.find(grid_section)->plain() == Value::table())
        return resolve_config(written.without(grid_section), catalogue, host);
    Node watched = written;
    watch_texts(watched);
    std::vector<std::string> known = known_keys(catalogue);
    for (const std::string& key : swept_keys(task)) std::erase(known, key);
    const std::vector<GridAxis> axes = read_axes(*watched.find(grid_section), known);
    const Node base = watched.without(grid_section);

    // The task has no paths of its own, so none may start from the run's folder, which --fresh would then spare.
    Node own = Node::of(Value::table({{"task", Value::table({{"type", task.name}})}}), {written.origin.place, "/"});
    for (const char* key : {"reporter", "closing_note"})
        if (const Node* node = base.find(key)) own.set(key, *node);
    Config config = resolve_config(own, catalogue, host);
    const Expansion expansion = expand(base, axes, config, catalogue, host);
    config.task.set(grid_section, expansion.combinations);
    config.grid = expansion.runs;

    Value lists;
    for (const GridAxis& axis : axes) lists.set(axis.key, axis.values.plain());
    const bool has_data = expansion.combinations.front().config.has(data_section);
    config.document = (has_data ? with_data_defaults(base.plain()) : base.plain()).set(grid_section, lists);
    return config;
}

void expand_variants(Config& config, const Node& written, const Catalogue& catalogue, std::optional<Host> host) {
    for (const std::string& key : swept_keys(*catalogue.find("task", config.task["type"].text()))) {
        if (config.task[key].size() == 0) continue;
        const Node& given = *written.find(key);
        GridAxis axis{key, given.value.is_list() ? given : Node{Value::list(), given.origin, {}, {}, {given}}, true};
        watch_texts(axis.values, config.task[paths_from_key].value_or(""));
        const Node base = Node::of(config.document, written.origin).without(key);
        config.task.set(key, expand(base, {axis}, config, catalogue, host).combinations);
        config.document.set(key, axis.values.plain());
    }
}

} // namespace fovea::kernel
