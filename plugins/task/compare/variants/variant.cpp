#include "variants/variant.hpp"

#include "pairing.hpp"

namespace fovea::compare {
namespace {

void check_key(const std::string& key) {
    const auto within = [&](const std::string& table) { return key == table || key.starts_with(table + '.'); };
    if (std::ranges::any_of(
            std::array{"data", "seed", "decision", "task.type", "task.split", "task.folds", "task.fold"}, within))
        throw InputError("a paired test needs the same folds and the same question for every variant\n"
                         "set this key once, outside [[variant]]");
    const auto holds_it = [&](const Value& parameter) {
        return within((parameter.has("top_level") ? "" : "task.") + parameter["name"].text());
    };
    if (std::ranges::none_of(recipe::Options::parameters().items(), holds_it))
        throw InputError("a variant has no such key\nbesides its name, it takes the keys of the task \"train\"");
}

void check_name(const std::string& name) {
    const auto unusable = [](unsigned char c) { return c == '/' || c == '\\' || c < ' '; };
    if (name.starts_with('.') || name.size() > 100 || std::ranges::any_of(name, unusable))
        throw InputError(fmt::format("the variant {:?} cannot have a folder of that name\n"
                                     "use at most 100 characters, no slash, and no dot at the start",
                                     name));
}

Variant read_variant(const Combination& combination) {
    const std::string& name = combination.labels.at(0).text();
    check_name(name);
    for (const std::string& key : combination.overrides.keys()) {
        try {
            check_key(key);
        } catch (const InputError& error) {
            throw InputError(fmt::format("variant \"{}\", {}: {}", name, key, error.what()));
        }
    }
    recipe::Options recipe;
    recipe.table = combination.task;
    Value config = recipe.config_of_fold(0);
    // A stored fold tells an empty list from none.
    if (combination.overrides.has("augmentation")) config.set("augmentation", combination.task["augmentation"]);
    return {name, combination.overrides, config};
}

} // namespace

Combination Variant::in_fold(int fold) const {
    const Value task = Value(config["task"]).set("fold", fold);
    return {fmt::format("variants/{}/fold-{}", name, fold), Value(config).set("task", task),
            Value(task).update(config).set("task", {})};
}

std::vector<Variant> read_variants(const Options& options) {
    std::vector<Variant> variants;
    variants.reserve(options.variant.size());
    for (const Value& combination : options.variant) variants.push_back(read_variant(combination.as<Combination>()));
    pairs_among(names_of(variants), options.baseline); // refuses an unknown one before any training
    return variants;
}

std::vector<std::string> names_of(const std::vector<Variant>& variants) {
    std::vector<std::string> names(variants.size());
    std::ranges::transform(variants, names.begin(), &Variant::name);
    return names;
}

} // namespace fovea::compare
