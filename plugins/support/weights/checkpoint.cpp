#include "weights/checkpoint.hpp"

#include <algorithm>
#include <set>

namespace fovea::weights {
namespace {

using Kind = PickledObject::Kind;
using Entries = std::vector<std::pair<std::string_view, const PickledObject*>>;

constexpr int max_depth = 4;
constexpr std::size_t longest_key = 200;
/// Dicts can share their lists of pairs, so a small file can hold a vast tree.
constexpr std::size_t max_visits = 2'000'000;

bool is_tensor(const PickledObject& object) {
    return object.kind == Kind::call && object.module.starts_with("torch.") && object.text.starts_with("_rebuild_");
}

class Search {
public:
    void within(const PickledObject& object, const std::string& path, int depth) {
        if (depth == 0 || !visited_.insert(&object).second) return;
        const Entries entries = entries_of(object);
        Entries tensors = entries;
        std::erase_if(tensors, [](const auto& entry) { return !is_tensor(*entry.second); });
        if (2 * tensors.size() > entries.size()) found.push_back({path, std::move(tensors)});
        for (const auto& [key, value] : entries)
            if (!is_tensor(*value) && key.size() <= longest_key)
                within(*value, path + std::string(key) + '.', depth - 1);
    }

    /// Those with text for a key. Python 2 pickled an OrderedDict as a call with a list of pairs.
    Entries entries_of(const PickledObject& object) {
        Entries entries;
        const auto add = [&](const PickledObject& key, const PickledObject& value) {
            if (++visits_ > max_visits)
                throw InputError("it holds too many entries\nsave the model's state_dict() alone");
            if (key.kind == Kind::text) entries.emplace_back(key.text, &value);
        };
        for (const auto& [key, value] : object.entries) add(*key, *value);
        if (object.kind == Kind::call && object.text == "OrderedDict" && !object.items.empty())
            for (const PickledObject* pair : object.item(0).items) add(pair->item(0), pair->item(1));
        return entries;
    }

    std::vector<PickledDict> found;

private:
    std::set<const PickledObject*> visited_;
    std::size_t visits_ = 0;
};

} // namespace

std::vector<PickledDict> find_state_dicts(const PickledObject& root) {
    Search search;
    search.within(root, "", max_depth);
    if (search.found.empty())
        throw InputError("it holds no state dict\n"
                         "a whole pickled model needs its Python code: save model.state_dict(), or export it to ONNX");
    return std::move(search.found);
}

Value find_arguments(const PickledObject& root) {
    constexpr std::size_t most = 1000;
    const Entries top = Search().entries_of(root);
    const auto saved = std::ranges::find(top, "args", &Entries::value_type::first);
    if (saved == top.end()) return {};
    Value arguments;
    const PickledObject& holder = saved->second->state != nullptr ? *saved->second->state : *saved->second;
    for (const auto& [key, value] : Search().entries_of(holder)) {
        if (arguments.size() == most || std::max(key.size(), value->text.size()) > longest_key) continue;
        if (value->kind == Kind::text) arguments.set(key, value->text);
        if (value->kind == Kind::integer) arguments.set(key, value->integer);
    }
    return arguments;
}

} // namespace fovea::weights
