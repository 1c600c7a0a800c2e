#include "kernel/core/plugins/catalogue.hpp"

#include "kernel/core/io/files.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/core/plugins/library.hpp"

#include <fovea/listing_options.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

Value read_manifest(const fs::path& library) {
    const fs::path path = manifest_path(library);
    if (!fs::exists(path)) return manifest_of(load_plugin(library));
    return parse_json(read_file(path), path.string());
}

Value with_shared_parameters(Value manifest) {
    std::vector<Value> parameters = manifest["parameters"].items();
    Value shared = shared_parameters(manifest["kind"].text());
    if (manifest["kind"] == "dataset")
        for (const Value more = detail::parameters_of<ListingOptions>(); const Value& parameter : more.items())
            shared.push(parameter);
    for (Value parameter : shared.items()) {
        const auto same_name = [&](const Value& own) { return own["name"] == parameter["name"]; };
        if (std::ranges::none_of(parameters, same_name)) parameters.push_back(parameter.set("shared", true));
    }
    for (const Value& parameter : parameters)
        if (!parameter["name"].is_text() || !parameter["type"].is_text())
            throw InputError("it declares a parameter without a name or a type");
    return manifest.set("parameters", parameters);
}

} // namespace

Catalogue::Catalogue(const std::vector<fs::path>& folders) {
    for (const fs::path& folder : folders) {
        std::vector<fs::path> libraries;
        std::error_code unreadable;
        for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable))
            if (file.path().extension() == ".so") libraries.push_back(file.path());
            else if (file.path().extension() == absent_extension)
                libraries.push_back(fs::path(file).replace_extension(".so"));
        std::ranges::sort(libraries);
        for (const fs::path& library : libraries) add(library, &folder == &folders.back());
    }
    std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::tie(entry.kind, entry.name); });
}

void Catalogue::add(const fs::path& library, bool installed) try {
    const Value manifest = with_shared_parameters(read_manifest(library));
    Entry entry{manifest["kind"].text(), manifest["name"].text(), library, manifest, installed};
    if (find(entry.kind, entry.name) == nullptr) entries_.push_back(std::move(entry));
} catch (const std::exception& error) {
    problems_.push_back(fmt::format("{} is passed over: {}", library.filename().string(), error.what()));
}

const Entry* Catalogue::find(std::string_view kind, std::string_view name) const {
    for (const Entry& entry : entries_)
        if (entry.kind == kind && entry.name == name) return &entry;
    return nullptr;
}

const Entry* Catalogue::default_of(std::string_view kind) const {
    for (const Entry& entry : entries_)
        if (entry.kind == kind && entry.manifest["default"].value_or(false)) return &entry;
    return nullptr;
}

std::vector<std::string> Catalogue::names(std::string_view kind) const {
    std::vector<std::string> names;
    for (const Entry& entry : entries_)
        if (entry.kind == kind) names.push_back(entry.name);
    return names;
}

std::vector<std::string> Catalogue::kinds() const {
    std::vector<std::string> kinds;
    for (const Entry& entry : entries_)
        if (kinds.empty() || kinds.back() != entry.kind) kinds.push_back(entry.kind);
    return kinds;
}

Value Catalogue::manifests(std::string_view kind) const {
    Value manifests = Value::list();
    for (const Entry& entry : entries_)
        if (entry.kind == kind) manifests.push(entry.manifest);
    return manifests;
}

} // namespace fovea::kernel
