#include "weights/network_choice.hpp"

#include <fovea/error.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace fovea::weights {
namespace {

/// Names under which scripts save the network, by preference.
constexpr std::array<std::string_view, 9> usual_keys{
    "model", "state_dict", "model_state_dict", "model_state", "teacher", "module", "net", "_orig_mod", "backbone"};
constexpr std::size_t max_networks = 64;

/// Every path is empty or ends in a dot.
struct Network {
    const SavedDict* dict;
    std::string path; ///< of the dictionary, and then the prefix
};

/// "", "a." and "a.b." for "a.b.c".
std::vector<std::string> prefixes_of(const std::string& name) {
    std::vector<std::string> prefixes{""};
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
        prefixes.push_back(name.substr(0, dot + 1));
    return prefixes;
}

std::string key_of(const std::string& path) {
    return path.substr(0, std::max<std::size_t>(path.size(), 1) - 1);
}

/// Removes what DataParallel, torch.compile and a training script's own module put before a network's names.
std::string without_wrappers(std::string_view name) {
    constexpr std::array<std::string_view, 5> prefixes{"module.", "_orig_mod.", "model.", "net.", "backbone."};
    while (std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); }))
        name.remove_prefix(name.find('.') + 1);
    return std::string(name);
}

std::vector<Network> networks_in(const std::vector<SavedDict>& dicts, const WantedNetwork& wanted) {
    std::vector<Network> networks;
    for (const SavedDict& dict : dicts)
        for (const auto& entry : dict.tensors)
            if (const auto prefix = network_prefix(entry.first, wanted))
                networks.push_back({&dict, dict.path + *prefix});
    if (networks.empty())
        for (const SavedDict& dict : dicts) networks.push_back({&dict, dict.path});
    if (networks.size() > max_networks)
        throw InputError(fmt::format("it holds {} state dicts\nsave the one to test alone", networks.size()));
    return networks;
}

/// The lesser wins: key by key, a usual one before none, and none before any other.
std::vector<std::size_t> preference(const Network& network) {
    std::vector<std::size_t> ranks;
    const std::vector<std::string> prefixes = prefixes_of(network.path);
    for (std::size_t i = 1; i < prefixes.size(); ++i) {
        const auto* usual = std::ranges::find(usual_keys, key_of(prefixes[i].substr(prefixes[i - 1].size())));
        ranks.push_back(usual == usual_keys.end() ? usual_keys.size() + 1 : usual - usual_keys.begin());
    }
    ranks.push_back(usual_keys.size());
    return ranks;
}

/// The shortest path that leads to this network and no other. What lies there, such as a head, goes with it.
std::string root_of(const Network& network, const std::vector<Network>& all) {
    for (const std::string& prefix : prefixes_of(network.path)) {
        const auto within = [&](const Network& each) { return each.path.starts_with(prefix); };
        if (!prefix.empty() && std::ranges::count_if(all, within) == 1) return prefix;
    }
    return network.path;
}

std::string listed(const std::vector<Network>& some, const std::vector<Network>& all) {
    std::vector<std::string> keys;
    keys.reserve(some.size());
    for (const Network& each : some) keys.push_back(key_of(root_of(each, all)));
    std::erase(keys, "");
    return fmt::to_string(fmt::join(keys, ", "));
}

Network preferred(const std::vector<Network>& all, const std::string& within) {
    std::vector<Network> networks = all;
    std::erase_if(networks, [&](const Network& each) { return !each.path.starts_with(within); });
    if (networks.empty()) {
        const std::string keys = listed(all, all);
        throw InputError(fmt::format("it holds no network under \"{}\"\n{}", key_of(within),
                                     keys.empty() ? "leave out model.state_dict" : "model.state_dict can be: " + keys));
    }
    std::ranges::stable_sort(networks, {}, preference);
    if (networks.size() > 1 && preference(networks[0]) == preference(networks[1]))
        throw InputError(fmt::format("it holds several state dicts: {}\nname the one to test in model.state_dict",
                                     listed(networks, all)));
    return networks.front();
}

/// A trainer's module saves its loss function's class weights too, and an averaged model its count of steps.
bool serves_training(const std::string& name, const StoredTensor& tensor) {
    const std::string owner = name.substr(0, name.find('.'));
    const auto names_it = [&](const char* word) { return owner.find(word) != std::string::npos; };
    if (std::ranges::any_of(std::array{"loss", "criteri", "n_averaged"}, names_it)) return true;
    const std::string own = name.substr(name.rfind('.') + 1);
    return tensor.shape().size() < 2 && (own.starts_with("class_weight") || own == "pos_weight");
}

/// Or such weights under any name: one vector, with no bias as a layer would have.
bool is_lone_vector(const std::string& name, const Tensors& tensors) {
    return name.ends_with(".weight") && tensors.at(name).shape().size() == 1 &&
           !tensors.contains(name.substr(0, name.rfind('.')) + ".bias");
}

} // namespace

std::optional<std::string> network_prefix(const std::string& name, const WantedNetwork& wanted) {
    if (!wanted.marks_network) return std::nullopt;
    for (const std::string& prefix : prefixes_of(name))
        if (wanted.marks_network(name.substr(prefix.size()))) return prefix;
    return std::nullopt;
}

ChosenNetwork choose_network(const std::vector<SavedDict>& dicts, const WantedNetwork& wanted) {
    const std::string within = wanted.key.empty() ? "" : wanted.key + '.';
    const std::vector<Network> all = networks_in(dicts, wanted);
    const Network network = preferred(all, within);
    if (!network.dict->fault.empty()) throw InputError(network.dict->fault);

    ChosenNetwork chosen{{}, key_of(root_of(network, all)), {}, true, {}};
    std::vector<std::string> passed_over;
    for (const Network& other : all) {
        if (other.path == network.path) continue;
        chosen.usual = chosen.usual && preference(network) < preference(other);
        passed_over.push_back(root_of(other, all));
        if (!other.path.empty()) chosen.others.push_back(key_of(passed_over.back()));
    }
    std::erase_if(passed_over, [&](const std::string& root) { return network.path.starts_with(root); });

    const std::vector<std::string> enclosing = prefixes_of(network.path);
    for (const auto& [stored, tensor] : network.dict->tensors) {
        const std::string path = network.dict->path + stored;
        const auto holds = [&](const std::string& root) { return path.starts_with(root); };
        if (!holds(within) || std::ranges::any_of(passed_over, holds)) continue;
        const std::string& prefix = *std::ranges::find_if(enclosing.rbegin(), enclosing.rend(), holds);
        const std::string name = without_wrappers(path.substr(prefix.size()));
        const bool beside = prefix != network.path;
        if (serves_training(name, tensor) || (beside && is_lone_vector(stored, network.dict->tensors))) continue;
        if (beside) chosen.own_key = key_of(network.path);
        if (!chosen.tensors.emplace(name, tensor).second)
            throw InputError(fmt::format("it holds \"{}\" twice\nsave one network alone", name));
    }
    return chosen;
}

} // namespace fovea::weights
