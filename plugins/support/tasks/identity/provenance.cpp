#include "tasks/identity/provenance.hpp"

#include "io/bytes.hpp"
#include "io/hash.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "tasks/identity/patient.hpp"
#include "tasks/identity/trained.hpp"

#include <fmt/format.h>

#include <sstream>

namespace fovea::pipeline {
namespace {

constexpr const char* provenance_file = "trained-on.json";
constexpr int provenance_format = 2;
/// Format 1 is a list of the photographs alone, as `sha256sum` writes it, which anyone can make for their own model.
constexpr const char* photographs_file = "trained-on.sha256";

/// Every clinic numbers its patients from 1, so an id alone is no evidence. It counts together with a source that
/// somebody named, with the table or folder that lists it, or with the folder that holds the photograph.
std::vector<std::string> patient_hashes(const Dataset& dataset, Item item) {
    if (item.group.empty()) return {};
    // A join puts its set's name before each id, and numbers the sets that have none.
    if (item.group.starts_with(item.source + '/')) item.group.erase(0, item.source.size() + 1);
    if (item.source.starts_with("set-")) item.source.clear();
    const std::string listing = dataset.options()["path"].is_text() ? dataset.options()["path"].text() : "";
    const std::string folder = std::filesystem::path(item.path).parent_path().lexically_normal();
    std::vector<std::string> hashes;
    for (const std::string& evidence : {item.source, listing, folder})
        if (!evidence.empty()) hashes.push_back(files::sha256(evidence + '\n' + patient_key(item)).substr(0, 16));
    return hashes;
}

void add_beside_weights(const Value& table, Provenance& all) {
    if (const std::filesystem::path file = beside_weights(table, provenance_file); !file.empty()) {
        const Value document = files::parse_json(files::read_bytes(file), file.string());
        refuse_newer_format(document, provenance_format, file.string());
        auto own = document.as<Provenance>();
        all.photographs.merge(own.photographs);
        all.patients.merge(own.patients);
    }
    if (const std::filesystem::path file = beside_weights(table, photographs_file); !file.empty()) {
        std::istringstream lines(files::read_bytes(file));
        for (std::string line; std::getline(lines, line);)
            all.photographs.insert(files::lower_case(line.substr(0, 64)));
    }
    for (const Value& item : table.items())
        if (item.is_table()) add_beside_weights(item, all);
}

} // namespace

void Provenance::add_patient(const Dataset& dataset, const Item& item) {
    for (std::string& hash : patient_hashes(dataset, item)) patients.insert(std::move(hash));
}

bool Provenance::has_patient(const Dataset& dataset, const Item& item) const {
    return !patients.empty() && std::ranges::any_of(patient_hashes(dataset, item),
                                                    [&](const std::string& hash) { return patients.contains(hash); });
}

Value Provenance::to_value() const {
    const auto list = [](const std::set<std::string>& hashes) { return Value::list({hashes.begin(), hashes.end()}); };
    return Value::table(
        {{"system", system}, {"trial", trial}, {"photographs", list(photographs)}, {"patients", list(patients)}});
}

Provenance Provenance::from_value(const Value& value) {
    const auto hashes = [&](const char* key) {
        const auto list = value[key].as<std::vector<std::string>>();
        return std::set(list.begin(), list.end());
    };
    return {value["system"].as<System>(), hashes("photographs"), hashes("patients"),
            value["trial"].as<std::vector<float>>()};
}

Provenance provenance_of(const Instance& model) {
    Provenance all;
    add_beside_weights(model.options(), all);
    return all;
}

void write_provenance(Run run, const std::string& folder, const Provenance& provenance) {
    std::string lines;
    for (const std::string& hash : provenance.photographs) lines += hash + '\n';
    run.write(folder + '/' + photographs_file, lines);
    run.write(folder + '/' + provenance_file,
              files::write_json(Value::table({{"format", provenance_format}}).update(provenance), 2) + '\n');
}

std::optional<Overlap> overlap_of(const Provenance& weights, const Provenance& threshold, const Dataset& dataset,
                                  const Item& item, const std::string& hash) {
    for (const Provenance* fitted : {&weights, &threshold}) {
        const bool photograph = fitted->photographs.contains(hash);
        if (photograph || fitted->has_patient(dataset, item))
            return Overlap{item.name, fitted != &weights, !photograph};
    }
    return std::nullopt;
}

std::vector<std::string> warnings_of(const std::vector<Overlap>& overlaps, std::size_t images) {
    std::map<std::string, std::vector<const Overlap*>> by_kind;
    for (const Overlap& each : overlaps)
        by_kind[std::string(each.by_threshold ? "the threshold was chosen on" : "the model was trained on") +
                (each.as_patient ? " the patients of" : "")]
            .push_back(&each);
    std::vector<std::string> warnings;
    warnings.reserve(by_kind.size());
    for (const auto& [kind, found] : by_kind)
        warnings.push_back(fmt::format("{} {} of these images (of {} in all), such as {}, so the results flatter it\n"
                                       "take the patients that it has not seen, as with data.split",
                                       kind, found.size(), images, found.front()->image));
    return warnings;
}

} // namespace fovea::pipeline
