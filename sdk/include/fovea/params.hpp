#pragma once

#include <fovea/record.hpp>

#include <deque>
#include <filesystem>
#include <functional>

namespace fovea {

/// An interval in a config: `[low, high]`, or one number for both.
struct Range {
    double low = 0;
    double high = 0;

    Value to_value() const { return Value::list({low, high}); }
    static Range from_value(const Value& value) { return {value.at(0).number(), value.at(1).number()}; }
};

/// One declared parameter. Its limits apply to each item of a list or map.
class Param {
public:
    explicit Param(Value declaration) : declaration_(std::move(declaration)) {}

    Param& min(double least) { return set("min", least); }
    Param& max(double greatest) { return set("max", greatest); }
    Param& range(double least, double greatest) { return min(least).max(greatest); }
    Param& choices(const std::vector<std::string>& allowed) { return set("choices", allowed); }
    Param& required() { return set("required", true).set("default", {}); }
    /// For a task: the key stands at the top of the config, like `seed` and `[data]`, not in `[task]`.
    Param& top_level() { return set("top_level", true); }
    /// For a nested plugin: its parameter `key` may hold a list, and the owner creates one for each value.
    Param& sweep(const char* key) { return set("sweep", key); }
    /// For a nested plugin: when the config has none, the default plugin of its kind is meant.
    Param& or_default() { return set("default", Value::table()); }

    Value to_value() const { return declaration_; }

private:
    [[gnu::noinline]] Param& set(const char* key, Value value) {
        declaration_.set(key, std::move(value));
        return *this;
    }

    Value declaration_;
};

/// Options that derive from this also get the table that they were read from, to hand it on.
struct OptionsTable {
    Value table = {};
};

template <class Options> class Params;

namespace detail {

/// A struct of options that stands for a table within a plugin's own.
template <class T>
concept Declares = requires(Params<T>& params) { T::declare(params); };

template <class T> Params<T> params_of() {
    Params<T> params;
    T::declare(params);
    return params;
}

[[gnu::noinline]] inline Value named(const char* type) {
    return Value::table({{"type", type}});
}

template <class T> Value type_of() {
    if constexpr (is_a<T, std::optional>) return type_of<typename T::value_type>();
    else if constexpr (is_a<T, std::vector>) return named("list").set("of", type_of<typename T::value_type>());
    else if constexpr (is_a<T, std::map>) return named("map").set("of", type_of<typename T::mapped_type>());
    else if constexpr (std::same_as<T, bool>) return named("boolean");
    else if constexpr (std::integral<T>) return named("integer");
    else if constexpr (std::floating_point<T>) return named("number");
    else if constexpr (std::same_as<T, std::string>) return named("text");
    else if constexpr (std::same_as<T, std::filesystem::path>) return named("path");
    else if constexpr (std::same_as<T, Range>) return named("range");
    else if constexpr (std::same_as<T, Value>) return named("any");
    else return named("table").set("parameters", params_of<T>().to_value()["parameters"]);
}

/// An empty optional, text, path, list or map has no default to show.
template <class T> Value default_of(const T& value) {
    if constexpr (Declares<T>) return Value::table();
    else if constexpr (is_a<T, std::optional>) return value ? default_of(*value) : Value();
    else if constexpr (std::same_as<T, std::filesystem::path>) return default_of(value.string());
    else if constexpr (is_a<T, std::vector>) {
        Value list;
        for (const auto& item : value) list.push(default_of(item));
        return list;
    } else if constexpr (requires { value.empty(); }) return value.empty() ? Value() : Value(value);
    else return value;
}

template <class T> T option_from(const Value& value) {
    if constexpr (Declares<T>) return params_of<T>().read(value);
    else if constexpr (is_a<T, std::optional>) return option_from<typename T::value_type>(value);
    else if constexpr (is_a<T, std::vector>) {
        T list;
        list.reserve(value.size());
        for (const Value& item : value.items()) list.push_back(option_from<typename T::value_type>(item));
        return list;
    } else return value.as<T>();
}

/// What a declaration needs to know of a member's type.
struct MemberType {
    Value (*describe)();
    Value (*default_at)(const void* member);
    void (*read)(const Value& value, void* member);
};

template <class T>
inline constexpr MemberType member_type{
    [] {
        if constexpr (std::same_as<T, int>)
            return named("integer")
                .set("min", std::numeric_limits<int>::min())
                .set("max", std::numeric_limits<int>::max());
        else return type_of<T>();
    },
    [](const void* member) { return default_of(*static_cast<const T*>(member)); },
    [](const Value& value, void* member) { *static_cast<T*>(member) = option_from<T>(value); }};

/// All of Params that does not depend on the struct, and so is compiled once.
class Declaration {
public:
    /// What the plugin does, in one line.
    void about(const char* line) { plugin_.set("about", line); }
    void version(const char* version) { plugin_.set("version", version); }
    /// A table of this kind without `type` means this plugin.
    void default_of_kind() { plugin_.set("default", true); }
    /// Patterns of the files that it reads. A model is chosen by them when its table has `weights` but no `type`.
    void files(const std::vector<std::string>& patterns) { plugin_.set("files", patterns); }
    /// For a decoder: bytes that its files hold at `offset`, in lower-case hexadecimal with "??" for any byte.
    void signature(const std::string& bytes, int offset = 0) {
        plugin_.set("signatures",
                    Value(plugin_["signatures"]).push(Value::table({{"offset", offset}, {"bytes", bytes}})));
    }
    /// For a task: it does only the work that `Run::owns`, so that shards can be run apart and merged.
    void shardable() { plugin_.set("shardable", true); }
    /// For a task: the keys of its figures, by which a misspelt `[[require]]` is caught before the run.
    void figures(const std::vector<std::string>& keys) { plugin_.set("figures", keys); }

    /// A key without a member, for Options that derive from OptionsTable. abi/core.h lists the types.
    Param& add_to_table(const char* name, const char* type, const char* help) {
        return declare(name, help, {}, named(type));
    }

    [[gnu::cold]] Value to_value() const {
        return Value(plugin_).set("parameters", Value::list({params_.begin(), params_.end()}));
    }

protected:
    /// `member` lies within `defaults`. If `kind` is given, it holds the table of such a plugin, or a list of them.
    [[gnu::cold, gnu::noinline]] Param& add_member(const char* name, const char* help, const MemberType& type,
                                                   const void* defaults, const void* member, const char* kind) {
        members_.push_back({name, static_cast<const char*>(member) - static_cast<const char*>(defaults), &type});
        Value described = type.describe();
        if (kind != nullptr) {
            const Value plugin = named("plugin").set("kind", kind);
            described = described.has("of") ? named("list").set("of", plugin) : plugin;
        }
        return declare(name, help, type.default_at(member), described);
    }

    [[gnu::cold, gnu::noinline]] void read_members(const Value& table, void* options) const {
        for (const Member& member : members_)
            if (table.has(member.key))
                member.type->read(table[member.key], static_cast<char*>(options) + member.offset);
    }

private:
    struct Member {
        std::string key;
        std::ptrdiff_t offset;
        const MemberType* type;
    };

    Param& declare(const char* name, const char* help, const Value& fallback, const Value& type) {
        return params_.emplace_back(Value::table({{"name", name}, {"help", help}, {"default", fallback}}).update(type));
    }

    Value plugin_ = Value::table();
    std::deque<Param> params_;
    std::vector<Member> members_;
};

} // namespace detail

/// A plugin's declaration: the one place that names its parameters. Defaults are those of `Options{}`.
template <class Options> class Params : public detail::Declaration {
public:
    /// A member may be a bool, number, string, path, Range, or a struct with its own `declare`; or an
    /// optional, vector or map of those.
    template <class T, class Owner> Param& add(const char* name, T Owner::* member, const char* help) {
        return add_member(name, help, detail::member_type<T>, &defaults(), &(defaults().*member), nullptr);
    }

    /// The table of a plugin that this one owns, to be created through the host. Null if the config has none.
    template <class Owner> Param& plugin(const char* name, Value Owner::* member, const char* kind, const char* help) {
        return add_member(name, help, detail::member_type<Value>, &defaults(), &(defaults().*member), kind);
    }

    template <class Owner>
    Param& plugins(const char* name, std::vector<Value> Owner::* member, const char* kind, const char* help) {
        return add_member(name, help, detail::member_type<std::vector<Value>>, &defaults(), &(defaults().*member),
                          kind);
    }

    /// Fills the options from a table that the host has checked.
    Options read(const Value& table) const {
        Options options{};
        read_members(table, &options);
        if constexpr (std::derived_from<Options, OptionsTable>) options.OptionsTable::table = table;
        return options;
    }

private:
    [[gnu::noinline]] static const Options& defaults() {
        static const Options options{};
        return options;
    }
};

} // namespace fovea
