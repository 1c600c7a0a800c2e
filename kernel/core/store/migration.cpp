#include "kernel/core/store/migration.hpp"

#include "kernel/core/config/toml.hpp"
#include "kernel/core/store/directory.hpp"

#include <fovea/listing_options.hpp>

namespace fovea::kernel {
namespace {

Node with_listing_format(Node config, const Value& format) {
    Node* data = config.find(data_section);
    if (data != nullptr && data->value.is_table() && data->find(ListingOptions::format_key) == nullptr &&
        !format.is_null())
        data->set(ListingOptions::format_key, {format, data->origin});
    return config;
}

} // namespace

Node read_config_file(const std::filesystem::path& file) {
    return with_listing_format(read_toml(file), is_run_config(file) ? Value(ListingOptions::first_format) : Value());
}

Node continuing(Node config, const std::filesystem::path& folder) {
    if (!has_run_config(folder)) return config;
    try {
        const Value stored = read_config_file(folder / "config.toml").plain();
        return with_listing_format(config, stored[data_section][ListingOptions::format_key]);
    } catch (const InputError&) {
        return config; // `refuse_another_config` reports the damage
    }
}

} // namespace fovea::kernel
