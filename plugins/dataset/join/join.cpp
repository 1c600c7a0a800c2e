#include <fovea/dataset.hpp>

#include <fmt/format.h>

#include <strings.h>

#include <algorithm>
#include <unordered_set>

namespace fovea {

/// Several data sets as one. Each has a name, its `source` or else its place in the list, which is put before its
/// images and its patients, since different sets use the same numbers for them.
class Join {
public:
    struct Options : DatasetOptions {
        std::vector<Value> sets;
    };

    static void declare(Params<Options>& params) {
        params.about("Several data sets as one, each with its own source and label_map");
        params.plugins("sets", &Options::sets, "dataset", "The data sets").required();
    }

    Join(const Options& options, Host host) {
        if (options.sets.empty()) throw InputError("the join has no data sets\nadd a [[data.sets]] table for each");
        for (Value table : options.sets) {
            if (table.has("sample")) throw InputError("a set within a join has a `sample`\ngive it to the join itself");
            if (options.on_error == "skip") table.set("on_error", "skip");
            add(Dataset(host, table));
        }
        std::unordered_set<std::string_view> names;
        for (const Item& item : items_)
            if (!names.insert(item.name).second)
                throw InputError(
                    fmt::format("two sets of the join have the image {}\ngive each its own `source`", item.name));
    }

    std::vector<Item> list() const { return items_; }

    /// The SDK tells the size of an image only with its pixels.
    Extent extent(std::size_t index) const { return set_of(index).image(places_.at(index).index).extent(); }

    void image(std::size_t index, Image out) const {
        const Picture picture = set_of(index).image(places_.at(index).index);
        std::ranges::copy(picture.view().values(), out.data);
    }

    void mask(std::size_t index, std::span<float> out) const {
        const std::vector<float> mask = set_of(index).mask(places_.at(index).index);
        if (mask.empty())
            throw InputError(
                fmt::format("{} has no lesion mask\nleave its set out of the join", items_.at(index).name));
        std::ranges::copy(mask, out.begin());
    }

private:
    struct Place {
        std::size_t set = 0;
        std::size_t index = 0;
    };

    void add(const Dataset& set) {
        const std::string name = set.options()["source"].value_or(fmt::format("set-{}", sets_.size() + 1));
        const auto label_map = read_shared<DatasetOptions>(set.options()).label_map;
        std::size_t index = 0;
        for (Item& item : set.list()) {
            item.name = name + '/' + item.name;
            if (!item.group.empty()) item.group = name + '/' + item.group;
            if (item.source.empty()) item.source = name;
            const auto maps = [&](const auto& entry) {
                return strcasecmp(entry.first.c_str(), item.label.c_str()) == 0;
            };
            if (const auto entry = std::ranges::find_if(label_map, maps); entry != label_map.end())
                item.label = entry->second;
            items_.push_back(std::move(item));
            places_.push_back({sets_.size(), index++});
        }
        sets_.push_back(set);
    }

    const Dataset& set_of(std::size_t index) const { return sets_.at(places_.at(index).set); }

    std::vector<Dataset> sets_;
    std::vector<Item> items_;
    std::vector<Place> places_;
};

} // namespace fovea

FOVEA_DATASET(fovea::Join, "join")
