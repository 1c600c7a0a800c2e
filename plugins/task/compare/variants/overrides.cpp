#include "variants/overrides.hpp"

#include "pairing.hpp"
#include "tasks/pipeline/names.hpp"

#include <charconv>
#include <span>

namespace fovea::compare {
namespace {

using Key = std::vector<std::string>;
using Assignment = std::pair<Key, Value>;

/// Nested tables and dotted keys come to the same. A list stays whole.
void flatten(const Value& value, const Key& key, std::vector<Assignment>& into) {
    if (!value.is_table()) into.emplace_back(key, value);
    for (std::size_t i = 0; i < value.keys().size(); ++i) {
        Key longer = key;
        longer.emplace_back();
        for (const char c : value.keys()[i]) {
            if (c == '.') longer.emplace_back();
            else longer.back() += c;
        }
        flatten(value.at(i), longer, into);
    }
}

std::optional<std::size_t> as_index(const std::string& word) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(index) : std::nullopt;
}

Value assigned(Value target, std::span<const std::string> key, const Value& value) {
    if (key.empty()) return value;
    // Another plugin has other keys, so none of the old ones stays.
    if (key.size() == 1 && key.front() == "type" && target["type"] != value) return Value::table({{"type", value}});
    std::optional<std::size_t> index = as_index(key.front());
    if (index && target.has("type")) target = Value::list({target});
    // A number that ends the key may be a label, as in task.class_weights.0.
    const bool starts_list = target.is_null() && index && key.size() > 1;
    if (!target.is_list() && !starts_list) {
        if (!target.is_table()) target = Value::table();
        return target.set(key.front(), assigned(target[key.front()], key.subspan(1), value));
    }
    std::vector<Value> items = target.items();
    if (index) key = key.subspan(1);
    else if (items.size() == 1) index = 0;
    if (!index || *index > items.size())
        throw InputError(fmt::format("there is no such place in a list of {}\nsay which by its number, counted from 0, "
                                     "or give the whole list",
                                     items.size()));
    if (*index == items.size()) items.emplace_back();
    items[*index] = assigned(items[*index], key, value);
    return items;
}

/// The host resolves a config's paths, but cannot know which of a variant's keys hold one.
Value anchored(const Value& value, const std::string& key, const std::filesystem::path& folder) {
    if (value.is_text() && key == "weights") {
        const std::string& path = value.text();
        const bool relative = !path.empty() && !path.starts_with("~/") && path.find("://") == std::string::npos;
        return relative ? Value((folder / path).string()) : value;
    }
    Value result = value.is_list() ? Value::list() : value;
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (value.is_list()) result.push(anchored(value.at(i), key, folder));
        else result.set(value.keys()[i], anchored(value.at(i), value.keys()[i], folder));
    }
    return result;
}

void check_key(const Key& key) {
    const auto among = [](const std::string& word, std::initializer_list<std::string_view> words) {
        return std::ranges::find(words, word) != words.end();
    };
    const std::string in_task = key.front() == "task" && key.size() > 1 ? key[1] : "";
    if (among(key.front(), {"data", "seed", "decision"}) ||
        among(in_task, {"type", "split", "folds", "fold", "data", "seed", "decision"}))
        throw InputError("a paired test needs the same folds and the same question for every variant\n"
                         "set this key once, outside [[variant]]");
    if (among(in_task, {"model", "augmentation"})) throw InputError("this key is not in [task]\nleave out \"task.\"");
    if (in_task.empty() && !among(key.front(), {"model", "augmentation"}))
        throw InputError("a variant has no such key\nbesides its name, it takes keys under task, model and "
                         "augmentation, as in task.epochs = 10");
}

std::string name_of(const Value& table, const std::vector<std::string>& taken) {
    const Value& given = table["name"];
    std::string name = given.is_text() ? given.text() : "";
    if (given.is_number()) name = fmt::to_string(given.number());
    if (name.empty())
        throw InputError(fmt::format("[[variant]] number {} has no name\ngive each one, as in name = \"standard\"",
                                     taken.size() + 1));
    const auto unusable = [](unsigned char c) { return c == '/' || c == '\\' || c < ' '; };
    if (name.starts_with('.') || name.size() > 100 || std::ranges::any_of(name, unusable))
        throw InputError(fmt::format("the variant {:?} cannot have a folder of that name\n"
                                     "use at most 100 characters, no slash, and no dot at the start",
                                     name));
    if (pipeline::find_name(taken, name))
        throw InputError(fmt::format("two variants are called \"{}\"\ngive each a name of its own", name));
    return name;
}

Variant read_variant(const Value& table, const std::string& name, const Options& options) {
    std::vector<Assignment> assignments;
    flatten(table, {}, assignments);
    std::erase_if(assignments, [](const Assignment& each) { return each.first == Key{"name"}; });
    // What replaces a whole table or list goes before what changes a part of it.
    std::ranges::stable_sort(assignments, {}, [](const Assignment& each) {
        return std::pair(each.first.size(), each.first.back() != "type");
    });

    Variant variant{name, Value::table(), options.config_of_fold(0)};
    for (const auto& [key, value] : assignments) {
        const std::string dotted = fmt::to_string(fmt::join(key, "."));
        try {
            check_key(key);
            if (variant.overrides.has(dotted)) throw InputError("this key is given twice\nleave out one");
            variant.config = assigned(variant.config, key, anchored(value, key.back(), options.paths_from));
        } catch (const InputError& error) {
            throw InputError(fmt::format("variant \"{}\", {}: {}", name, dotted, error.what()));
        }
        variant.overrides.set(dotted, value);
    }
    return variant;
}

} // namespace

std::vector<Variant> read_variants(const Options& options) {
    std::vector<Variant> variants;
    variants.reserve(options.variant.size());
    for (const Value& table : options.variant)
        variants.push_back(read_variant(table, name_of(table, names_of(variants)), options));
    pairs_among(names_of(variants), options.baseline); // refuses an unknown one before any training
    return variants;
}

std::vector<std::string> names_of(const std::vector<Variant>& variants) {
    std::vector<std::string> names(variants.size());
    std::ranges::transform(variants, names.begin(), &Variant::name);
    return names;
}

} // namespace fovea::compare
