#include "split.hpp"

#include "tasks/stored/listing.hpp"

#include <fovea/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fovea::train {
namespace {

/// Images that must not be parted.
using Unit = std::vector<std::size_t>;

std::vector<Unit> units_of(const ReadableImages& readable, const stored::Listing& listing) {
    std::vector<std::size_t> leader(readable.items.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto find = [&](std::size_t image) {
        while (leader[image] != image) image = leader[image] = leader[leader[image]];
        return image;
    };
    std::map<std::string, std::size_t> first;
    const auto join = [&](const std::string& bond, std::size_t image) {
        const std::size_t other = find(first.try_emplace(bond, image).first->second);
        leader[find(image)] = other;
    };
    for (std::size_t i = 0; i < leader.size(); ++i) {
        join(readable.hashes[i], i);
        join(listing.patient_key(readable.items[i]), i);
    }
    std::vector<Unit> units(leader.size());
    for (std::size_t i = 0; i < leader.size(); ++i) units[find(i)].push_back(i);
    std::erase(units, Unit{});
    return units;
}

/// By class, then by source, then at random. A patient with several labels counts under the rarest.
std::vector<Unit> stratified(const ReadableImages& readable, const stored::Listing& listing, std::uint64_t seed) {
    std::map<std::string, std::size_t> frequency;
    for (const Item& item : readable.items) ++frequency[item.label];
    std::vector<std::tuple<std::string, std::string, std::uint64_t, Unit>> ranked;
    for (const Unit& unit : units_of(readable, listing)) {
        const Item& item =
            readable
                .items[std::ranges::min(unit, {}, [&](std::size_t i) { return frequency[readable.items[i].label]; })];
        ranked.emplace_back(item.label, item.source, seed_for(seed, item.name), unit);
    }
    std::ranges::sort(ranked);
    std::vector<Unit> units;
    units.reserve(ranked.size());
    for (auto& entry : ranked) units.push_back(std::move(std::get<Unit>(entry)));
    return units;
}

/// Gives each unit in turn to the pile that is furthest below its share, so that any stretch of them is divided evenly.
std::vector<std::vector<Unit>> deal(const std::vector<Unit>& units, const std::vector<double>& shares) {
    const double total = std::reduce(shares.begin(), shares.end());
    std::vector<std::vector<Unit>> piles(shares.size());
    std::vector<double> owed(shares.size());
    for (const Unit& unit : units) {
        const auto images = static_cast<double>(unit.size());
        for (std::size_t i = 0; i < owed.size(); ++i) owed[i] += images * shares[i] / total;
        const auto neediest = std::ranges::max_element(owed);
        *neediest -= images;
        piles[neediest - owed.begin()].push_back(unit);
    }
    return piles;
}

} // namespace

void ReadableImages::add(const pipeline::ImageRecord& record) {
    items.push_back(record.item);
    indices.push_back(record.index);
    hashes.push_back(record.hash);
    colours.push_back(record.all["colours"].as<std::vector<double>>());
}

std::vector<Part> split(const ReadableImages& readable, const recipe::Options& options) {
    std::vector<Unit> units = stratified(readable, stored::Listing(options.data), seed_for(options.seed, "split"));
    std::vector<double> shares = options.split;
    std::vector parts(readable.items.size(), Part::train);
    const auto assign = [&](const std::vector<Unit>& pile, Part part) {
        for (const Unit& unit : pile)
            for (const std::size_t image : unit) parts[image] = part;
    };
    if (options.fold) {
        const auto folds = deal(units, std::vector(*options.folds, 1.0));
        if (std::ranges::any_of(folds, &std::vector<Unit>::empty))
            throw InputError(
                fmt::format("{} patients are too few for {} folds\nlower task.folds", units.size(), folds.size()));
        assign(folds[*options.fold], Part::test);
        std::erase_if(units, [&](const Unit& unit) { return parts[unit.front()] == Part::test; });
        shares.back() = 0;
    }
    const auto piles = deal(units, shares);
    assign(piles[1], Part::validation);
    assign(piles[2], Part::test);
    return parts;
}

} // namespace fovea::train
