#include <fovea/dataset.hpp>
#include <fovea/listing_options.hpp>

#include <fmt/ranges.h>

#include <strings.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace fovea {

/// Several data sets as one. Each has a name, its `source` or else its place in the list, which is put before its
/// images and its patients, since different sets use the same numbers for them.
class Join {
public:
    // NOLINTNEXTLINE(misc-multiple-inheritance): each base is a plain set of keys
    struct Options : DatasetOptions, PatientOptions, ImageFileOptions, OptionsTable {
        std::vector<Value> sets;
    };

    static void declare(Params<Options>& params) {
        params.about("Several data sets as one, each with its own source and label_map");
        params.plugins("sets", &Options::sets, "dataset", "The data sets").required();
        Options::declare_image_file_keys(params);
        PatientOptions::declare_patient_keys(params);
    }

    Join(const Options& options, Host host) {
        if (options.sets.empty()) throw InputError("the join has no data sets\nadd a [[data.sets]] table for each");
        for (Value table : options.sets) {
            for (const char* key : {"sample", "sample_by", "sample_seed", "split"})
                if (table.has(key))
                    throw InputError(fmt::format("a set within a join has a `{}`\ngive it to the join itself", key));
            for (const auto& [key, usual] :
                 {std::pair{"exif", true}, {"infer_patients", true}, {"allow_burnt_in_text", false}})
                if (table[key].value_or(usual) != usual && options.table[key].value_or(usual) == usual)
                    throw InputError(fmt::format("a set within a join has `{}`\ngive it to the join itself", key));
            table.set(ListingOptions::format_key, options.table[ListingOptions::format_key]);
            if (options.on_error == "skip") table.set("on_error", "skip");
            add(Dataset(host, table), host);
        }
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

    void add(const Dataset& set, Host host) {
        const std::string name = set.options()["source"].value_or(fmt::format("set-{}", sets_.size() + 1));
        const auto label_map = read_shared<DatasetOptions>(set.options()).label_map;
        auto unused = label_map;
        std::size_t index = 0;
        for (Item& item : set.list()) {
            item.name = name + '/' + item.name;
            if (!item.group.empty()) item.group = name + '/' + item.group;
            if (item.source.empty()) item.source = name;
            const auto maps = [&](const auto& entry) {
                return strcasecmp(entry.first.c_str(), item.label.c_str()) == 0;
            };
            if (const auto entry = std::ranges::find_if(label_map, maps); entry != label_map.end()) {
                item.label = entry->second;
                unused.erase(entry->first);
            }
            add(std::move(item), {sets_.size(), index++});
        }
        if (!unused.empty())
            host.warn(fmt::format("the label_map of the set {} maps labels that no image has: {}", name,
                                  fmt::join(std::views::keys(unused), ", ")));
        sets_.push_back(set);
    }

    /// Sets of one source may list an image twice if only one can use it, as with a column of labels for each eye.
    void add(Item item, Place place) {
        const auto [first, fresh] = listed_at_.try_emplace(item.name, items_.size());
        if (fresh) {
            items_.push_back(std::move(item));
            places_.push_back(place);
        } else if (item.skipped.empty()) {
            if (items_[first->second].skipped.empty())
                throw InputError(
                    fmt::format("two sets of the join have the image {}\ngive each its own `source`", item.name));
            items_[first->second] = std::move(item);
            places_[first->second] = place;
        }
    }

    const Dataset& set_of(std::size_t index) const { return sets_.at(places_.at(index).set); }

    std::vector<Dataset> sets_;
    std::vector<Item> items_;
    std::vector<Place> places_;
    std::unordered_map<std::string, std::size_t> listed_at_;
};

} // namespace fovea

FOVEA_DATASET(fovea::Join, "join")
