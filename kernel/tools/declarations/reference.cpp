#include "kernel/tools/declarations/reference.hpp"

#include "kernel/core/config/kernel_keys.hpp"
#include "kernel/core/config/scalars.hpp"
#include "kernel/tools/declarations/parameters.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::kernel {
namespace {

constexpr const char* introduction = R"(# Reference

Every kind of plugin, every plugin and every key. `fovea reference` writes this page from the plugins' declarations,
and `fovea describe NAME` shows one entry of it.

A table names its plugin by `type`. One value stands for a list of one. A range is `[low, high]`, or one number for
both. A map is a table whose keys are yours. A path starts from the config's folder.

| Kind | Plugins |
|---|---|
)";

/// Outside backticks, what Markdown would take for markup is escaped.
std::string prose(const std::string& text) {
    std::string escaped;
    bool in_code = false;
    for (const char c : text) {
        if (c == '`') in_code = !in_code;
        if (c == '|' || (!in_code && std::string_view("*<[\\").find(c) != std::string_view::npos)) escaped += '\\';
        escaped += c == '\n' ? ' ' : c;
    }
    return escaped;
}

std::string sentence(const std::string& text) {
    return text.empty() || text.ends_with('.') ? prose(text) : prose(text) + '.';
}

std::string code_list(const Value& words) {
    return prose(fmt::format("`{}`", fmt::join(words.as<std::vector<std::string>>(), "`, `")));
}

std::string link_to(const Entry& entry) {
    return fmt::format("[{1}](#{0}-{1})", entry.kind, entry.name);
}

class Page {
public:
    explicit Page(const Catalogue& catalogue) : catalogue_(&catalogue), kinds_(catalogue.kinds()) {
        // A reader starts from the task.
        std::ranges::stable_partition(kinds_, [](const std::string& kind) { return kind == "task"; });
    }

    std::string write() {
        text_ = introduction;
        for (const std::string& kind : kinds_) {
            std::vector<std::string> links;
            for (const std::string& name : catalogue_->names(kind))
                links.push_back(link_to(*catalogue_->find(kind, name)));
            text_ += fmt::format("| [{0}](#{0}) | {1} |\n", kind, fmt::join(links, ", "));
        }
        table("## Every config\n\nBesides `[task]` and the keys that the task reads:", KernelKeys::parameters().items(),
              {});
        for (const std::string& each : kinds_) kind(each);
        return text_;
    }

private:
    void kind(const std::string& name) {
        text_ += fmt::format("\n## {}\n", name);
        if (const Entry* fallback = catalogue_->default_of(name))
            text_ += fmt::format("\nA table without `type` means {}.\n", link_to(*fallback));
        std::vector<Value> shared;
        for (const std::string& each : catalogue_->names(name))
            for (const Value& parameter : catalogue_->find(name, each)->manifest["parameters"].items())
                if (parameter.has("shared") && std::ranges::count(shared, parameter) == 0) shared.push_back(parameter);
        table(fmt::format("Every {} takes these keys, besides its own:", name), shared, {});
        for (const std::string& each : catalogue_->names(name)) plugin(*catalogue_->find(name, each));
    }

    void plugin(const Entry& entry) {
        const Value& manifest = entry.manifest;
        text_ += fmt::format("\n### {} `{}`\n\n{}\n", entry.kind, entry.name, sentence(manifest["about"].value_or("")));
        if (manifest.has("files")) text_ += fmt::format("It reads {}.\n", code_list(manifest["files"]));
        if (manifest["shardable"].value_or(false)) text_ += "It can run in shards.\n";
        std::vector<Value> own;
        std::vector<Value> top_level;
        for (const Value& parameter : manifest["parameters"].items())
            if (!parameter.has("shared")) (is_top_level(parameter) ? top_level : own).push_back(parameter);
        table("At the top of the config:", top_level, link_to(entry));
        table(top_level.empty() ? "" : "In `[task]`:", own, link_to(entry));
        if (manifest["figures"].size() > 0)
            text_ += fmt::format("\nIts figures: {}.\n", code_list(manifest["figures"]));
    }

    void table(const std::string& lead, const std::vector<Value>& parameters, const std::string& owner) {
        if (parameters.empty()) return;
        text_ += (lead.empty() ? "" : '\n' + lead + '\n') + "\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n";
        for (const Value& parameter : parameters) row(parameter, "", owner);
    }

    /// The keys of a nested table are listed once, where they first appear.
    void row(const Value& parameter, const std::string& prefix, const std::string& owner) {
        const std::string name = prefix + parameter["name"].text();
        const Value& nested = item_of(parameter)["parameters"];
        const auto earlier = std::ranges::find(listed_, nested, &std::pair<Value, std::string>::first);
        const bool repeated = earlier != listed_.end();
        std::string meaning = sentence(parameter["help"].value_or(""));
        if (parameter.has("choices")) meaning += fmt::format(" One of {}.", code_list(parameter["choices"]));
        if (repeated) meaning += fmt::format(" Its keys are as in {}.", earlier->second);
        text_ += fmt::format("| `{}` | {} | {} | {} |\n", name, type_cell(parameter), default_cell(parameter), meaning);
        if (repeated || nested.is_null()) return;
        if (!owner.empty()) listed_.emplace_back(nested, owner);
        for (const Value& inner : nested.items()) row(inner, name + '.', owner);
    }

    std::string type_cell(const Value& parameter) const {
        const std::string kind = item_of(parameter)["kind"].value_or("");
        std::string type = type_text(parameter);
        if (std::ranges::count(kinds_, kind) > 0)
            type.replace(type.size() - kind.size(), kind.size(), fmt::format("[{0}](#{0})", kind));
        const std::string limits = limits_of(parameter);
        return limits.empty() ? type : type + ", " + limits;
    }

    std::string default_cell(const Value& parameter) const {
        if (is_required(parameter)) return "required";
        if (const std::string text = default_text(parameter); !text.empty()) return prose('`' + text + '`');
        const Entry* fallback = catalogue_->default_of(item_of(parameter)["kind"].value_or(""));
        return fallback != nullptr && parameter.has("default") ? link_to(*fallback) : "";
    }

    const Catalogue* catalogue_;
    std::vector<std::string> kinds_;
    std::vector<std::pair<Value, std::string>> listed_; ///< nested tables, each with a link to its first owner
    std::string text_;
};

} // namespace

std::string reference_page(const Catalogue& catalogue) {
    return Page(catalogue).write();
}

} // namespace fovea::kernel
