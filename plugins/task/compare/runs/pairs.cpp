#include "runs/pairs.hpp"

#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <set>

namespace fovea::compare {
namespace {

using Cells = std::vector<const Cell*>;

Cells cells_of(const Comparison& comparison, const Side& side, std::size_t data,
               const std::vector<std::size_t>& cases) {
    Cells cells;
    for (const std::size_t model : side.models)
        for (const std::size_t each : cases) cells.push_back(&comparison.cell(model, data, each));
    return cells;
}

/// The share of the cells in which an image hits; undefined unless it counts in all of them.
double mean_of(const Cells& cells, const std::string& key, const ImageResult& like, const results::Figure& figure) {
    double hits = 0;
    for (const Cell* cell : cells) {
        const auto found = cell->find(key);
        if (found == cell->end() || !found->second.answered() || !comparable(like, found->second)) return undefined;
        const std::optional<bool> hit = figure.hit(found->second.worst);
        if (!hit) return undefined;
        hits += *hit ? 1 : 0;
    }
    return hits / static_cast<double>(cells.size());
}

/// Adds nothing if the pair shares no image that counts.
bool add_test(std::vector<PairTest>& tests, const Comparison& comparison, PairTest test, std::uint64_t seed) {
    const Cells of_first = cells_of(comparison, comparison.pairs()[test.pair].first, test.data, test.cases);
    const Cells of_second = cells_of(comparison, comparison.pairs()[test.pair].second, test.data, test.cases);
    std::vector<double> first;
    std::vector<double> second;
    std::vector<int> patients;
    const results::Figure& figure = test.figure();
    for (const auto& [key, seen] : *of_first.front()) {
        const double a = mean_of(of_first, key, seen, figure);
        const double b = mean_of(of_second, key, seen, figure);
        if (std::isnan(a + b)) continue;
        first.push_back(a);
        second.push_back(b);
        patients.push_back(seen.taken.patient);
    }
    if (patients.empty()) return false;
    test.images = patients.size();
    test.clustered = std::set(patients.begin(), patients.end()).size() < patients.size();
    test.shares = metrics::paired_shares(first, second, patients, seed);
    tests.push_back(std::move(test));
    return true;
}

void test_pair(std::vector<PairTest>& tests, const Comparison& comparison, std::size_t pair, std::size_t data,
               std::uint64_t seed) {
    const auto add = [&](const std::vector<std::size_t>& cases, const char* key) {
        return add_test(tests, comparison, {pair, data, cases, key}, seed);
    };
    const auto add_attacked = [&](const std::vector<std::size_t>& cases) {
        const bool shared = add(cases, "attacked_accuracy");
        add(cases, "type_ii_error");
        add(cases, "diseased_turned_healthy");
        return shared;
    };
    add({0}, comparison.attacked() ? "clean_accuracy" : "accuracy");
    if (!comparison.attacked()) add({0}, "type_ii_error");
    std::vector<std::size_t> shared;
    for (std::size_t each = 1; each < comparison.cases().size(); ++each)
        if (add_attacked({each})) shared.push_back(each);
    if (shared.size() > 1) add_attacked(shared);
}

} // namespace

std::vector<PairTest> test_pairs(const Comparison& comparison, std::uint64_t seed) {
    std::vector<PairTest> tests;
    for (std::size_t pair = 0; pair < comparison.pairs().size(); ++pair)
        for (std::size_t data = 0; data < comparison.data().size(); ++data)
            test_pair(tests, comparison, pair, data, seed);
    std::vector<double> p(tests.size());
    std::ranges::transform(tests, p.begin(), [](const PairTest& test) { return test.shares.p; });
    p = metrics::holm(p);
    for (std::size_t i = 0; i < p.size(); ++i) tests[i].p_holm = p[i];
    return tests;
}

void Comparison::note_overlap(const Side& first, const Side& second) {
    Side both = first;
    both.models.insert(both.models.end(), second.models.begin(), second.models.end());
    std::size_t met = 0;
    std::size_t shared = 0;
    std::size_t paired = 0;
    for (std::size_t data = 0; data < data_.size(); ++data) {
        const Cells cells = cells_of(*this, both, data, {0});
        Cell all;
        for (const Cell* cell : cells) all.insert(cell->begin(), cell->end());
        met += all.size();
        for (const auto& image : all) {
            const std::string& key = image.first;
            const ImageResult& seen = image.second;
            if (!std::ranges::all_of(cells, [&](const Cell* cell) { return cell->contains(key); })) continue;
            ++shared;
            const auto agrees = [&](const Cell* cell) {
                return !seen.answered() || !cell->at(key).answered() || comparable(seen, cell->at(key));
            };
            paired += std::ranges::all_of(cells, agrees) ? 1 : 0;
        }
    }
    const std::string names = fmt::format("“{}” and “{}”", first.name, second.name);
    if (shared == 0) notes_.push_back(names + " share no image, so they are not tested against each other.");
    else if (shared < met)
        notes_.push_back(
            fmt::format("{} share only {} of their {} images, and their tests use only those.", names, shared, met));
    if (paired < shared)
        notes_.push_back(fmt::format("{} differ in the right answer for {}, which their tests leave out. Give the runs "
                                     "the same labels and decision.groups.",
                                     names, pipeline::counted(shared - paired, "image")));
}

} // namespace fovea::compare
