#include "tasks/pipeline/data.hpp"

#include "imaging/decoders.hpp"
#include "io/bytes.hpp"
#include "io/hash.hpp"
#include "io/json.hpp"
#include "tasks/identity/trained.hpp"
#include "tasks/images/inferred_patients.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/stored/listing.hpp"

#include <fovea/listing_options.hpp>
#include <fovea/random.hpp>

#include <fmt/ranges.h>

#include <numeric>
#include <set>

namespace fovea::pipeline {
namespace {

std::string hash_of(ConstImage image) {
    return files::sha256({reinterpret_cast<const char*>(image.data), image.size() * sizeof(float)});
}

/// Results are in UTF-8. A name in an older encoding gets its bytes spelt out, as in caf%E9.png, to stay distinct.
void spell_out_if_not_utf8(std::string& text) {
    const auto ascii = [](unsigned char byte) { return byte < 0x80; };
    if (std::ranges::all_of(text, ascii) || files::parse_json(files::write_json(text), "") == text) return;
    std::string spelt;
    for (const char byte : text)
        spelt += ascii(byte) ? std::string{byte} : fmt::format("%{:X}", static_cast<unsigned char>(byte));
    text = spelt;
}

std::string tally(const std::map<std::string, std::size_t>& counts) {
    if (counts.size() > 12) return fmt::format("{} different", counts.size());
    std::string text;
    for (const auto& [name, count] : counts) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, count);
    return text;
}

/// Each source gets figures of its own, which take memory.
void refuse_many_sources(const std::vector<Item>& items) {
    constexpr std::size_t most = 1000;
    std::set<std::string_view> sources;
    for (const Item& item : items)
        if (!item.source.empty()) sources.insert(item.source);
    if (sources.size() > most)
        throw InputError(fmt::format("the data has {} sources, such as \"{}\", and the limit is {}\na source is a data "
                                     "set or a clinic: name its column with data.source_column, or none with "
                                     "data.source_column = \"\"",
                                     sources.size(), *sources.begin(), most));
}

/// The files may be links into the run's own folder, which --fresh would empty.
void protect_folders(Host host, const std::vector<Item>& items) {
    namespace fs = std::filesystem;
    std::set<std::string> folders;
    std::error_code missing;
    for (const Item& item : items)
        for (const fs::path file : {item.path, item.mask})
            folders.insert((fs::is_symlink(file, missing) ? fs::canonical(file, missing) : file).parent_path());
    folders.erase("");
    for (const std::string& folder : folders) host.depend_on(folder);
}

} // namespace

Data::Data(Host host, const Value& table, std::uint64_t seed)
    : dataset_(host, table), decoders_(std::make_shared<imaging::Decoders>(host)),
      options_(read_shared<DatasetOptions>(dataset_.options())), items_(dataset_.list()), listed_at_(items_.size()) {
    if (std::ranges::all_of(items_, [](const Item& item) { return !item.skipped.empty(); }))
        throw InputError(dataset_.title() + " has no image to use" +
                         (items_.empty() ? "" : ": " + items_.front().skipped));
    std::iota(listed_at_.begin(), listed_at_.end(), 0);
    for (Item& item : items_)
        for (std::string* text : {&item.name, &item.label, &item.group, &item.source}) spell_out_if_not_utf8(*text);
    const auto listing = read_shared<ListingOptions>(dataset_.options());
    if (!listing.in_first_format()) refuse_many_sources(items_);
    std::vector<FileHeader> headers(items_.size());
    host.parallel_for(items_.size(), [&](std::size_t i) { headers[i] = decoders_->header(items_[i].path); });
    if (listing.infer_patients && !listing.in_first_format()) infer_patients(host, items_, headers);
    map_labels(host);
    take_split();
    if (options_.sample_seed && !options_.sample)
        throw InputError("data.sample_seed has no sample to draw\nsay how many images, as in data.sample = 50");
    sample(options_.sample_seed.value_or(seed));
    if (!listing.allow_burnt_in_text) keep_out_burnt_in_text(headers);
    protect_folders(host, items_);
    for (const Item& item : items_)
        for (const std::string* file : {&item.path, &item.mask}) decoders_->expect(*file);
}

void Data::map_labels(Host host) {
    std::vector<std::string> from;
    from.reserve(options_.label_map.size());
    for (const auto& [label, ignored] : options_.label_map) from.push_back(label);
    std::set<std::string> unused(from.begin(), from.end());
    for (Item& item : items_) {
        const std::optional<std::size_t> index = find_name(from, item.label);
        if (!index) continue;
        item.label = options_.label_map.at(from[*index]);
        unused.erase(from[*index]);
    }
    if (!unused.empty())
        host.warn(fmt::format("data.label_map maps labels that no image has: {}", fmt::join(unused, ", ")));
}

void Data::take_split() {
    if (!options_.split) return;
    std::set<std::string> missing = read_split(*options_.split);
    std::vector<bool> wanted;
    wanted.reserve(items_.size());
    for (const Item& item : items_) wanted.push_back(missing.erase(item.name) > 0);
    if (!missing.empty())
        throw InputError(
            fmt::format("the data lacks {} of the split in {}, such as {}\ngive the [data] that the model was "
                        "trained with",
                        counted(missing.size(), "image"), options_.split->run.string(), *missing.begin()));
    keep(wanted);
}

void Data::sample(std::uint64_t seed) {
    const bool by_patient = dataset_.options()["sample_by"] == "patient";
    if (by_patient && !options_.sample)
        throw InputError("data.sample_by has no sample to draw\nsay how many patients, as in data.sample = 50");
    if (by_patient && std::ranges::all_of(items_, &std::string::empty, &Item::group))
        throw InputError(
            "data.sample_by is \"patient\", but the data names no patient\ntake them from the names, as in "
            "data.pattern = \"{group}_*\", or from a table's group_column");
    if (!options_.sample) return;
    const stored::Listing listing(dataset_.options());
    const bool whole_patients =
        by_patient || (dataset_.options()["sample_by"] != "image" && listing.samples_patients());
    // Each name draws its own rank, so a larger sample holds a smaller one, and other files make no difference.
    using Rank = std::pair<std::uint64_t, std::string>;
    const auto rank_of = [&](const Item& item) {
        return whole_patients && !item.group.empty()
                   ? Rank(seed_for(seed, "patient " + item.group), listing.patient_key(item))
                   : Rank(seed_for(seed, item.name), "");
    };
    std::map<Rank, std::int64_t> images;
    for (const Item& item : items_)
        if (item.skipped.empty()) ++images[rank_of(item)];
    auto left_out = images.begin();
    for (std::int64_t taken = 0; taken < *options_.sample && left_out != images.end(); ++left_out)
        taken += by_patient ? 1 : left_out->second;
    if (left_out == images.end()) return;
    std::vector<bool> wanted;
    wanted.reserve(items_.size());
    for (const Item& item : items_) wanted.push_back(!item.skipped.empty() || rank_of(item) < left_out->first);
    keep(wanted);
}

void Data::keep_out_burnt_in_text(const std::vector<FileHeader>& headers) {
    for (std::size_t i = 0; i < items_.size(); ++i) {
        const std::string& field = headers[listed_at_[i]].burnt_in_text;
        if (field.empty() || !items_[i].skipped.empty()) continue;
        const std::string cause = fmt::format("has text burnt into its pixels ({}), which may name the patient", field);
        if (!skips_errors())
            throw InputError(
                fmt::format("{} {}\nexport it without the text; leave such images out with data.on_error = "
                            "\"skip\"; or, if the pictures in the results may show the text, set "
                            "data.allow_burnt_in_text = true",
                            items_[i].name, cause));
        skip(i, fmt::format("it {}; see data.allow_burnt_in_text", cause));
    }
}

void Data::keep(const std::vector<bool>& wanted) {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < items_.size(); ++i)
        if (wanted[i]) order.push_back(i);
    reorder(order);
}

void Data::reorder(const std::vector<std::size_t>& order) {
    std::vector<Item> all = std::exchange(items_, {});
    const std::vector<std::size_t> places = std::exchange(listed_at_, {});
    for (const std::size_t i : order) {
        items_.push_back(std::move(all[i]));
        listed_at_.push_back(places[i]);
    }
}

std::map<std::string, std::size_t> Data::labels() const {
    std::map<std::string, std::size_t> counts;
    for (const Item& item : items_)
        if (!item.label.empty() && item.skipped.empty()) ++counts[item.label];
    return counts;
}

void Data::skip_unlabelled() {
    if (labels().empty()) return;
    for (Item& item : items_)
        if (item.label.empty() && item.skipped.empty()) item.skipped = "it has no label, though other images do";
}

Loaded Data::load(std::size_t index, const std::optional<imaging::Fit>& fit, const imaging::FurtherFits& further,
                  std::optional<bool> exif) const {
    const Item& item = items_[index];
    Loaded loaded{.index = index, .skipped = item.skipped};
    if (!item.skipped.empty()) return loaded;
    try {
        if (item.path.empty()) {
            loaded.picture = dataset_.image(listed_at_[index]);
            loaded.original = loaded.picture.extent();
            loaded.hash = hash_of(loaded.picture);
            std::vector<std::string> dropped;
            for (const imaging::Fit& each : further ? further(loaded.original) : std::vector<imaging::Fit>())
                loaded.further.push_back(imaging::fit(loaded.picture, each, dropped));
            if (fit) loaded.picture = imaging::fit(loaded.picture, *fit, loaded.warnings);
            return loaded;
        }
        const std::string bytes = files::read_bytes(item.path);
        loaded.hash = files::sha256(bytes);
        imaging::Decoded decoded = decoders_->decode(bytes, item.path, fit, further, exif.value_or(applies_exif()));
        loaded.further = std::move(decoded.further);
        loaded.picture = std::move(decoded.picture);
        loaded.original = decoded.original;
        loaded.warnings = std::move(decoded.warnings);
    } catch (const InputError& error) {
        const std::string cause = error.what();
        if (!skips_errors()) throw InputError(cause + "\nto list such images and go on, set data.on_error = \"skip\"");
        loaded.skipped = cause.substr(0, cause.find('\n'));
    }
    return loaded;
}

std::string Data::hash(std::size_t index) const {
    const Item& item = items_[index];
    if (!item.skipped.empty()) return "";
    try {
        if (item.path.empty()) return hash_of(dataset_.image(listed_at_[index]));
        return files::sha256(files::read_bytes(item.path));
    } catch (const InputError&) {
        return "";
    }
}

std::string Data::description() const {
    std::map<std::string, std::size_t> sources;
    std::size_t usable = 0;
    for (const Item& item : items_) {
        if (!item.skipped.empty()) continue;
        ++usable;
        if (!item.source.empty()) ++sources[item.source];
    }
    const auto counts = labels();
    std::string text = counted(usable, "image") + (counts.empty() ? " without labels" : "; labels: " + tally(counts));
    if (!sources.empty()) text += "; sources: " + tally(sources);
    if (usable < items_.size()) text += fmt::format("; {} more skipped", items_.size() - usable);
    return text;
}

} // namespace fovea::pipeline
