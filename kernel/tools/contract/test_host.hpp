#pragma once

#include "kernel/core/host/services.hpp"
#include "kernel/tools/console.hpp"
#include "kernel/tools/contract/contract.hpp"
#include "kernel/tools/contract/subject.hpp"

namespace fovea::kernel::contract {

/// The installed plugins, with the stand-ins and `plugin` before them. That one is listed by what it declares now.
Catalogue catalogue_with(const fovea_plugin& plugin, const Request& request);

/// The host of the plugin under test. It can also create the stand-ins, and ask the plugin to stop.
class TestHost : public Services {
public:
    /// Throws an InputError if the options in `request` do not suit the plugin.
    TestHost(const Catalogue& catalogue, Console& console, const fovea_plugin& plugin, const Request& request);

    Host handle() const { return Host(&functions_); }
    const Value& manifest() const { return entry_->manifest; }
    /// The plugin's table, with every default filled in.
    const Value& options() const { return options_; }
    /// What `model.KEY=value` said to an explainer; null if nothing.
    const Value& model() const { return model_; }

    /// A new instance, from `table` if given.
    TestedPlugin subject(const Value& table = {}) const;
    /// A new path in the scratch folder.
    std::filesystem::path fresh_path() { return scratch_ / std::to_string(++paths_); }

    /// While set, it answers the host's `cancelled`.
    std::function<bool()> cancel;

private:
    Value make(const std::string& kind, const Value& table, fovea_instance& created) const;

    const Entry* entry_;
    std::filesystem::path scratch_;
    fovea_host functions_;
    Value options_;
    Value model_;
    int paths_ = 0;
};

/// The declaration of the parameter with this name; null if there is none.
Value parameter_named(const Value& manifest, std::string_view name);

} // namespace fovea::kernel::contract
