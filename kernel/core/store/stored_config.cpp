#include "kernel/core/store/stored_config.hpp"

#include "kernel/core/store/migration.hpp"

#include <fovea/grid.hpp>
#include <fovea/listing_options.hpp>

#include <fmt/format.h>

namespace fovea::kernel {
namespace {

/// The lists of a grid, each with the values that follow its own in `longer`.
Value lengthened(Value grid, const Value& longer) {
    for (const std::string& key : longer.keys())
        for (std::size_t i = grid[key].size(); i > 0 && i < longer[key].size(); ++i)
            grid.set(key, Value(grid[key]).push(longer[key].at(i)));
    return grid;
}

} // namespace

Config read_run_config(const std::filesystem::path& folder, const Catalogue& catalogue) {
    return resolve_config(read_config_file(folder / "config.toml"), catalogue, std::nullopt);
}

std::optional<std::string> changed_setting(const Config& before, const Config& now) {
    const auto setting = [](const Config& each) {
        return without_listing_keys(each.document).set("require", {}).set("reporter", {}).set("closing_note", {});
    };
    return first_difference(with_resumable_changes(setting(before), now.document), setting(now));
}

void refuse_another_config(const std::filesystem::path& folder, const Config& config, const Catalogue& catalogue,
                           std::string_view remedy, bool grid_may_grow) {
    std::optional<std::string> difference;
    try {
        // Its gates do not count, so a faulty one must not stand in the way.
        Node stored = read_config_file(folder / "config.toml");
        if (Node* gates = stored.find("require")) *gates = Node::of(Value::list(), gates->origin);
        Config before = resolve_config(stored, catalogue, std::nullopt);
        if (grid_may_grow && !before.grid.empty())
            before.document.set(grid_section, lengthened(before.document[grid_section], config.document[grid_section]));
        difference = changed_setting(before, config);
    } catch (const InputError& error) {
        difference = error.what();
    }
    if (difference)
        throw InputError(fmt::format("{} holds a run of another config: {}\n{}", folder.string(), *difference, remedy));
}

} // namespace fovea::kernel
