#pragma once

#include "kernel/core/config/node.hpp"
#include "kernel/core/plugins/catalogue.hpp"

#include <fovea/host.hpp>

namespace fovea::kernel {

/// Where a plugin's table stands in the config, so that an error from the plugin itself can give the line.
struct Placement {
    std::string kind;
    Value table;
    Origin origin;
};

/// Checks what was written against the plugins' declarations, fills in defaults and makes paths absolute.
/// Resolving its own result changes nothing. Every fault is an InputError that gives the place.
class Resolver {
public:
    /// Without a host it opens no weights, so its choice for a table without `type` is only a likely one.
    Resolver(const Catalogue& catalogue, std::optional<Host> host) : catalogue_(&catalogue), host_(host) {}

    /// The plugin of `kind` that a table means.
    const Entry& entry_for(std::string_view kind, const Node& table) const;

    /// A plugin's table, `type` first. The parameter named by `sweep` may hold a list of values.
    Value plugin(const std::string& kind, const Node& table, const std::string& sweep = {});

    /// A table of declared parameters. `owner` names it in messages, and `help` says where to find its keys.
    Value table(const Value& parameters, const Node& table, const std::string& owner, const std::string& help = {});

    const std::vector<Placement>& placements() const { return placements_; }

private:
    Value value(const Value& type, const Value& parameter, const Node& node, const std::string& owner);
    const Entry& entry_for_weights(std::string_view kind, const Node& table, const Node& weights) const;

    const Catalogue* catalogue_;
    std::optional<Host> host_;
    std::vector<Placement> placements_;
};

/// The `name` of each declared parameter.
std::vector<std::string> names_of(const Value& parameters);

} // namespace fovea::kernel
