#include "kernel/core/plugins/library.hpp"

#include "kernel/core/io/files.hpp"

#include <fovea/boundary.hpp>

#include <boost/dll/shared_library.hpp>
#include <fmt/format.h>

namespace fovea::kernel {

std::string how_to_get(const std::filesystem::path& library) {
    const auto note = std::filesystem::path(library).replace_extension(absent_extension);
    return exists(note) && !exists(library) ? read_file(note) : "";
}

const fovea_plugin& load_plugin(const std::filesystem::path& library) {
    if (const std::string advice = how_to_get(library); !advice.empty())
        throw InputError(fmt::format("the plugin {} is not installed\n{}", library.stem().string(), advice));
    namespace dll = boost::dll;
    const auto refuse = [&](const std::string& cause) {
        return InputError(fmt::format("cannot load the plugin {}: {}", library.string(), cause));
    };
    dll::shared_library loaded;
    try {
        const auto never_unload = static_cast<dll::load_mode::type>(RTLD_NODELETE);
        loaded.load(std::filesystem::absolute(library).string(),
                    dll::load_mode::rtld_now | dll::load_mode::rtld_local | never_unload);
    } catch (const std::exception& error) {
        // Boost wraps the loader's own words, which are what helps: they name the missing library or symbol.
        const std::string what = error.what();
        constexpr std::string_view lead = "message: ";
        const std::size_t found = what.find(lead);
        const std::size_t start = found + lead.size();
        throw refuse(found == std::string::npos ? what : what.substr(start, what.rfind("): ") - start));
    }
    if (!loaded.has("fovea_plugin_entry")) throw refuse("it exports no fovea_plugin_entry");
    const fovea_plugin* plugin = loaded.get<const fovea_plugin*()>("fovea_plugin_entry")();
    if (plugin == nullptr) throw refuse("its fovea_plugin_entry gives nothing");
    if (plugin->abi > FOVEA_ABI_VERSION)
        throw refuse(fmt::format("it was built for ABI {}, and this Fovea knows ABI {}\nupgrade Fovea, or build the "
                                 "plugin against this one's SDK",
                                 plugin->abi, FOVEA_ABI_VERSION));
    constexpr std::size_t first_size = offsetof(fovea_plugin, accepts) + sizeof(plugin->accepts);
    if (plugin->size < first_size || plugin->kind == nullptr || plugin->name == nullptr || plugin->declare == nullptr ||
        plugin->create == nullptr || plugin->destroy == nullptr || plugin->functions == nullptr)
        throw refuse("its fovea_plugin table is incomplete");
    return *plugin;
}

Value manifest_of(const fovea_plugin& plugin) {
    return Value::table(
               {{"format", manifest_format}, {"abi", plugin.abi}, {"kind", plugin.kind}, {"name", plugin.name}})
        .update(detail::call(&plugin, plugin.declare));
}

std::filesystem::path manifest_path(std::filesystem::path library) {
    return library.replace_extension(".json");
}

} // namespace fovea::kernel
