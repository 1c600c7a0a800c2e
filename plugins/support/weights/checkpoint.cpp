#include "weights/checkpoint.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace fovea::weights {
namespace {

using Kind = PickledObject::Kind;
using Entries = std::vector<std::pair<std::string_view, const PickledObject*>>;

/// Keys under which scripts save the network, by preference.
constexpr std::array wrappers{"model", "state_dict", "model_state_dict", "model_state", "teacher", "module", "net"};
constexpr int max_depth = 4;
/// Dicts can share their values, so a small file can hold a vast tree.
constexpr std::size_t max_visits = 10'000'000;

bool is_tensor(const PickledObject& object) {
    return object.kind == Kind::call && object.module.starts_with("torch.") && object.text.starts_with("_rebuild_");
}

class Search {
public:
    /// Empty if there is no state dict within `depth` levels.
    Entries within(const PickledObject& object, int depth) {
        if (depth == 0) return {};
        Entries entries = entries_of(object);
        for (const std::string_view wrapper : wrappers) {
            const auto entry = std::ranges::find(entries, wrapper, &Entries::value_type::first);
            if (entry == entries.end()) continue;
            if (Entries found = within(*entry->second, depth - 1); !found.empty()) return found;
        }
        const std::size_t tensors =
            std::ranges::count_if(entries, [](const auto& entry) { return is_tensor(*entry.second); });
        if (2 * tensors <= entries.size()) return within_only(entries, depth);
        std::erase_if(entries, [](const auto& entry) { return !is_tensor(*entry.second); });
        return entries;
    }

private:
    Entries within_only(const Entries& entries, int depth) {
        Entries only;
        std::vector<std::string_view> holders;
        for (const auto& [key, value] : entries) {
            Entries found = within(*value, depth - 1);
            if (found.empty()) continue;
            holders.push_back(key);
            only = std::move(found);
        }
        if (holders.size() > 1)
            throw InputError(
                fmt::format("it holds several state dicts: {}\nsave the one to test alone, or under \"model\"",
                            fmt::join(holders, ", ")));
        return only;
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

    std::size_t visits_ = 0;
};

} // namespace

Entries find_state_dict(const PickledObject& root) {
    Entries found = Search().within(root, max_depth);
    if (found.empty())
        throw InputError("it holds no state dict\n"
                         "a whole pickled model needs its Python code: save model.state_dict(), or export it to ONNX");
    return found;
}

} // namespace fovea::weights
