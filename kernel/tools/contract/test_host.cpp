#include "kernel/tools/contract/test_host.hpp"

#include "kernel/core/config/overrides.hpp"
#include "kernel/core/io/files.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/core/plugins/library.hpp"
#include "kernel/tools/contract/stand_ins.hpp"

#include <fmt/format.h>

namespace fovea::kernel::contract {
namespace fs = std::filesystem;
namespace {

const fovea_plugin* stand_in_of(std::string_view kind) {
    for (const fovea_plugin& plugin : stand_ins())
        if (plugin.kind == kind) return &plugin;
    return nullptr;
}

TestHost& test_host_of(void* context) {
    return static_cast<TestHost&>(*static_cast<Services*>(context));
}

/// Gives each required plugin that is missing a stand-in, or the default of its kind. Refuses all else that is missing.
void complete(Node& table, const Entry& entry, const Catalogue& catalogue) {
    std::string missing;
    for (const Value& parameter : entry.manifest["parameters"].items()) {
        const std::string& name = parameter["name"].text();
        if (!parameter["required"].value_or(false) || table.find(name) != nullptr) continue;
        const std::string kind = (parameter.has("of") ? parameter["of"] : parameter)["kind"].value_or("");
        if (stand_in_of(kind) != nullptr) table.set(name, Node::of(Value::table({{"type", stand_in_type}}), {}));
        else if (catalogue.default_of(kind) != nullptr) table.set(name, {Value::table(), {}});
        else missing += fmt::format("\n  {}{}=...  {}", name, kind.empty() ? "" : ".type", parameter["help"].text());
    }
    if (!missing.empty())
        throw InputError(fmt::format("{} \"{}\" cannot be tested without:{}", entry.kind, entry.name, missing));
}

} // namespace

Value parameter_named(const Value& manifest, std::string_view name) {
    for (const Value& parameter : manifest["parameters"].items())
        if (parameter["name"] == name) return parameter;
    return {};
}

Catalogue catalogue_with(const fovea_plugin& plugin, const Request& request) {
    const fs::path folder = request.scratch / "plugins";
    fs::create_directory(folder);
    const auto add = [&](const fovea_plugin& each, const std::string& file) {
        // A catalogue lists what ends in .so. A stand-in's link is never followed.
        fs::create_symlink(&each == &plugin ? fs::absolute(request.library) : "stand-in", folder / file);
        write_atomically(manifest_path(folder / file), write_json(manifest_of(each)));
    };
    add(plugin, "subject.so");
    for (const fovea_plugin& each : stand_ins()) add(each, fmt::format("{}-{}.so", stand_in_type, each.kind));
    std::vector<fs::path> folders = request.folders;
    folders.insert(folders.begin(), folder);
    return Catalogue(folders);
}

TestHost::TestHost(const Catalogue& catalogue, Console& console, const fovea_plugin& plugin, const Request& request)
    : Services(catalogue, console, request.threads), entry_(catalogue.find(plugin.kind, plugin.name)),
      scratch_(request.scratch), functions_(*host().get()) {
    expect(entry_ != nullptr, "its declaration cannot be listed");
    functions_.create = [](void* context, const char* kind, const fovea_value* table, fovea_instance* created,
                           const fovea_reply* reply) {
        return detail::guard(
            reply, [&] { detail::send(reply, test_host_of(context).make(kind, detail::copy(*table), *created)); });
    };
    functions_.cancelled = [](void* context) -> std::int32_t {
        return test_host_of(context).cancel && test_host_of(context).cancel() ? 1 : 0;
    };

    // A key may stand as it does in a config, since that is how the plugins' messages name it: model.weights.
    const std::string section = entry_->kind == "dataset" ? "data" : entry_->kind;
    const auto is_in = [&](const std::string& assignment, const std::string& name) {
        return assignment.starts_with(name + '.') && parameter_named(manifest(), name).is_null();
    };
    Node table{Value::table(), {"", fs::current_path()}};
    Node beside = table;
    for (const std::string& assignment : request.options) {
        if (entry_->kind == "explainer" && is_in(assignment, "model")) apply_override(beside, assignment);
        else apply_override(table, assignment.substr(is_in(assignment, section) ? section.size() + 1 : 0));
    }
    table.set("type", {entry_->name, {}});
    complete(table, *entry_, catalogue);
    Resolver resolver(catalogue, host());
    options_ = resolver.plugin(entry_->kind, table);
    if (const Node* model = beside.find("model")) model_ = resolver.plugin("model", *model);
}

TestedPlugin TestHost::subject(const Value& table) const {
    return {handle(), entry_->kind.c_str(), table.is_null() ? options_ : table};
}

Value TestHost::make(const std::string& kind, const Value& table, fovea_instance& created) const {
    Value options = Resolver(catalogue(), host()).plugin(kind, Node::of(table, {"", fs::current_path()}));
    const Entry& entry = *catalogue().find(kind, options["type"].text());
    created.plugin = entry.name == stand_in_type && &entry != entry_ ? stand_in_of(kind) : nullptr;
    if (created.plugin == nullptr) created.plugin = &load_plugin(entry.library);
    // A later host may add keys, which a plugin must ignore.
    const Value given = Value(options).set("key_of_a_later_release", true);
    try {
        ask("create", created.plugin->create, &functions_, detail::Borrowed(given).get(), &created.self);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} \"{}\": {}", kind, entry.name, error.what()));
    }
    return options;
}

} // namespace fovea::kernel::contract
