#include "tasks/pipeline/records/growth.hpp"

#include "io/hash.hpp"
#include "tasks/pipeline/records/latest.hpp"

#include <unordered_map>

namespace fovea::pipeline {
namespace {

constexpr const char* extension_prefix = "extended/";

/// A photograph may gain a patient when its fellow eye arrives.
bool is_unchanged(const Item& then, const Item& now) {
    return then.label == now.label && then.source == now.source && then.strata == now.strata &&
           (then.group.empty() || then.group == now.group);
}

} // namespace

std::string hash_of_listing(const Data& data) {
    files::Hash hash;
    for (const Item& item : data.items()) {
        hash.add(fmt::format("{:?}{:?}{:?}{:?}\n", item.name, item.label, item.group, item.source));
        for (const auto& [column, stratum] : item.strata) hash.add(fmt::format("{:?}{:?}\n", column, stratum));
    }
    return hash.finish();
}

SetupRecord setup_of(Run run) {
    return run.find(setup_key).update(latest_record(run, extension_prefix)).as<SetupRecord>();
}

void admit_new_images(Run run, Data& data) {
    const SetupRecord stored = setup_of(run);
    const std::vector<Item>& items = data.items();
    if (stored.listing.empty() || run.get()->shards > 1 || items.size() < stored.images ||
        stored.listing == hash_of_listing(data))
        return;

    std::unordered_map<std::string_view, std::size_t> unplaced;
    for (std::size_t i = 0; i < items.size(); ++i) unplaced.emplace(items[i].name, i);
    std::vector<std::size_t> order(items.size(), items.size());
    bool unchanged = true;
    run.each(image_prefix, [&](const Value& each) {
        const auto record = each.as<ImageRecord>();
        const auto found = unplaced.extract(record.item.name);
        unchanged = unchanged && found && is_unchanged(record.item, items[found.mapped()]);
        if (unchanged) order.at(record.index) = found.mapped();
    });
    if (!unchanged) return;
    auto free = order.begin();
    for (std::size_t i = 0; i < items.size(); ++i)
        if (unplaced.contains(items[i].name)) *(free = std::find(free, order.end(), items.size())) = i;
    data.reorder(order);
    record_latest(run, extension_prefix,
                  Value::table({{"images", data.items().size()}, {"listing", hash_of_listing(data)}}));
}

} // namespace fovea::pipeline
