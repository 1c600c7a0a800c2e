#include "tasks/images/inspection.hpp"

#include "io/bytes.hpp"
#include "io/hash.hpp"
#include "tasks/identity/trained.hpp"
#include "tasks/images/limited_warnings.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/true_masks.hpp"

#include <fmt/ranges.h>

#include <chrono>
#include <mutex>
#include <set>
#include <unordered_map>

namespace fovea::pipeline {
namespace {

std::vector<std::string> duplicates_in(const Data& data, const std::vector<std::string>& hashes) {
    std::vector<std::string> pairs;
    std::unordered_map<std::string_view, const Item*> first;
    for (std::size_t i = 0; i < hashes.size(); ++i) {
        if (hashes[i].empty()) continue;
        const Item& item = data.items()[i];
        const auto [entry, unique] = first.emplace(hashes[i], &item);
        if (unique) continue;
        const bool conflict = !same_name(entry->second->label, item.label);
        pairs.push_back(
            fmt::format("{} = {}{}", entry->second->name, item.name, conflict ? " (with another label)" : ""));
    }
    // Those that contradict each other matter most.
    std::ranges::stable_partition(pairs, [](const std::string& pair) { return pair.ends_with("label)"); });
    return pairs;
}

/// What the model has learned from, with the train part of the split that the data is another part of.
Provenance training_of(const Setup& setup) {
    Provenance training = setup.trained_on;
    const Dataset& dataset = setup.data.dataset();
    const std::optional<SplitOptions> split = read_shared<DatasetOptions>(dataset.options()).split;
    if (!split || std::ranges::count(split->part, "train") > 0) return training;
    const std::set<std::string> names = read_split({split->run, {"train"}});
    for (const Item& item : dataset.list()) {
        if (!names.contains(item.name)) continue;
        training.add_patient(dataset, item);
        if (!item.path.empty() && std::filesystem::exists(item.path))
            training.photographs.insert(files::sha256(files::read_bytes(item.path)));
    }
    return training;
}

void warn_of_overlaps(Host host, const Setup& setup, const Inspection& found) {
    const Provenance training = training_of(setup);
    std::vector<Overlap> overlaps;
    for (std::size_t i = 0; i < found.hashes.size(); ++i) {
        if (found.hashes[i].empty()) continue;
        if (const std::optional<Overlap> overlap =
                overlap_of(training, setup.calibrated_on, setup.data.dataset(), setup.data.items()[i], found.hashes[i]))
            overlaps.push_back(*overlap);
    }
    for (const std::string& warning : warnings_of(overlaps, found.usable)) host.warn(warning);
}

/// The first batch pays for setting up, so a second one is timed, unless the model is so slow that it hardly matters.
double seconds_per_pass(Predictor& predictor, std::size_t batch_size) {
    const auto time = [&](std::size_t count) {
        predictor.forward(count, [](std::size_t, Image image) { std::ranges::fill(image.values(), 0.5F); });
        return predictor.seconds_per_image();
    };
    const double cold = time(2);
    if (cold > 1) return cold;
    const auto count = static_cast<std::size_t>(std::clamp(0.5 / cold, 1.0, static_cast<double>(batch_size)));
    return std::min(time(count), time(count));
}

} // namespace

std::string first_few(const std::vector<std::string>& names, const char* separator) {
    constexpr std::size_t shown = 10;
    const std::string text =
        fmt::to_string(fmt::join(std::span(names).first(std::min(names.size(), shown)), separator));
    return names.size() > shown ? fmt::format("{}{}and {} more", text, separator, names.size() - shown) : text;
}

std::string roughly(double seconds) {
    if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
    if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
    return seconds < 48 * 3600 ? fmt::format("{:.1f} h", seconds / 3600) : fmt::format("{:.0f} days", seconds / 86400);
}

Inspection inspect_data(Host host, const Data& data, const std::optional<imaging::Fit>& fit,
                        const PreprocessingCheck& preprocessing) {
    const std::vector<Item>& items = data.items();
    Inspection found{.hashes = std::vector<std::string>(items.size())};
    std::vector<std::string> faults(items.size());
    std::vector<Extent> originals(items.size());
    LimitedWarnings warnings(host);
    std::mutex mutex;
    std::size_t done = 0;
    bool stops = false;
    const auto start = std::chrono::steady_clock::now();
    host.parallel_for(items.size(), [&](std::size_t i) {
        host.throw_if_cancelled();
        try {
            Loaded image = data.load(i, fit);
            originals[i] = image.original;
            for (const std::string& warning : image.warnings) warnings.warn(warning);
            if (image.skipped.empty()) found.hashes[i] = std::move(image.hash);
            else faults[i] = items[i].name + ": " + image.skipped;
        } catch (const InputError& error) {
            const std::string_view cause = error.what();
            faults[i] = cause.substr(0, cause.find('\n'));
        }
        const std::scoped_lock lock(mutex);
        stops = stops || (!faults[i].empty() && items[i].skipped.empty() && !data.skips_errors());
        host.progress("images", ++done, items.size());
    });
    found.reading_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    for (std::size_t i = 0; i < items.size(); ++i)
        if (faults[i].empty()) preprocessing.require_fit(items[i].name, originals[i]);
    std::erase(faults, "");
    if (stops)
        throw InputError(
            fmt::format("{} of {} cannot be used:\n{}\nto list such images and go on, set data.on_error = \"skip\"",
                        faults.size(), counted(items.size(), "image"), first_few(faults, "\n")));
    found.usable = items.size() - faults.size();
    found.lines.push_back(fmt::format("readable: {} of {}", found.usable, counted(items.size(), "image")));
    if (!faults.empty())
        found.lines.push_back(fmt::format("to be skipped: {}\n  {}", faults.size(), first_few(faults, "\n  ")));
    const std::vector<std::string> duplicates = duplicates_in(data, found.hashes);
    if (!duplicates.empty())
        host.warn(fmt::format("{}:\n{}", counted(duplicates.size(), "duplicate"), first_few(duplicates, "\n")));
    found.lines.push_back(fmt::format("duplicates: {}", duplicates.size()));
    return found;
}

std::vector<std::string> inspect(Host host, Setup& setup, std::size_t batch_size, Passes passes) {
    PreprocessingCheck preprocessing;
    preprocessing.add(setup.predictor.model());
    if (setup.quality) preprocessing.add(setup.quality->predictor().model(), "quality");
    Inspection found = inspect_data(host, setup.data, setup.predictor.fit(), preprocessing);
    warn_of_overlaps(host, setup, found);
    if (setup.mask_coding) check_masks(host, setup.data, *setup.mask_coding);
    const double check = setup.quality ? seconds_per_pass(setup.quality->predictor(), batch_size) : 0;
    const double once = (seconds_per_pass(setup.predictor, batch_size) + check) * static_cast<double>(found.usable);
    std::string time = "time: about " + roughly(found.reading_seconds + passes.usual * once);
    if (passes.most > passes.usual)
        time += fmt::format(" at {:.0f} queries an image; {} if every search spent its budget", passes.usual,
                            roughly(found.reading_seconds + passes.most * once));
    found.lines.push_back(time);
    return found.lines;
}

} // namespace fovea::pipeline
