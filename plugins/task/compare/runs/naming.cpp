// Which runs are of one model, which are on one data set, and what to call them when the config does not say.
#include "runs/entry.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace fovea::compare {
namespace fs = std::filesystem;
namespace {

using Members = std::vector<ComparedRun*>;

/// A stray copy of a photograph in another data set must not make the two one.
bool same_data(const ComparedRun& a, const ComparedRun& b) {
    if (a.config["data"] == b.config["data"]) return true;
    std::set<std::string_view> hashes;
    const results::Rows first = a.rows();
    const results::Rows second = b.rows();
    for (const results::Row& row : first) hashes.insert(row.of->hash);
    const std::size_t shared = second.count([&](const results::Row& row) { return hashes.contains(row.of->hash); });
    const Value& path = a.config["data"]["path"];
    const bool one_folder = !path.is_null() && path == b.config["data"]["path"];
    return 2 * shared > std::min(first.size(), second.size()) || (one_folder && shared > 0);
}

/// "hrf"; or "fives/test", since a part's name says little.
std::string data_name(const Value& table) {
    if (!table["path"].is_text()) return table["type"].value_or("data");
    const fs::path path = table["path"].text();
    const std::set<fs::path> parts{"test", "train", "val", "valid", "validation", "images", "labels"};
    return (parts.contains(path.stem()) ? path.parent_path().filename() / path.stem() : path.filename()).string();
}

std::string unused_name(const std::string& wanted, const std::vector<ComparedRun>& entries,
                        std::string ComparedRun::* member) {
    std::string name = wanted;
    for (int number = 2; std::ranges::find(entries, name, member) != entries.end(); ++number)
        name = fmt::format("{} #{}", wanted, number);
    return name;
}

void name_data(std::vector<ComparedRun>& entries) {
    for (ComparedRun& entry : entries) {
        if (!entry.data.empty()) continue;
        const auto named = std::ranges::find_if(
            entries, [&](const ComparedRun& other) { return !other.data.empty() && same_data(entry, other); });
        entry.data = named != entries.end() ? named->data
                                            : unused_name(data_name(entry.config["data"]), entries, &ComparedRun::data);
    }
}

/// The same system, on other data or under other perturbations.
bool complements(const ComparedRun& a, const ComparedRun& b) {
    if (!a.system || !b.system || !differences(*a.system, *b.system).empty() || a.group != b.group) return false;
    // A model that tells no hash is known by its table alone.
    if (a.system->weights.is_null() && a.config["model"] != b.config["model"]) return false;
    const auto same_title = [](const ComparedCase& x, const ComparedCase& y) {
        return x.perturbation == y.perturbation && x.strength == y.strength;
    };
    return a.data != b.data ||
           (!a.cases.empty() && std::ranges::find_first_of(a.cases, b.cases, same_title) == a.cases.end());
}

fs::path common_parent(const std::vector<ComparedRun>& entries) {
    fs::path parent = fs::path(entries.front().folder).parent_path();
    for (const ComparedRun& entry : entries)
        while (parent.has_relative_path() && !entry.folder.starts_with(parent.string() + '/'))
            parent = parent.parent_path();
    return parent;
}

std::vector<std::string> words_of(const std::string& name) {
    std::vector<std::string> words(1);
    for (const char c : name) {
        if (c == '/' || c == '-' || c == '_') words.emplace_back();
        else words.back() += c;
    }
    return words;
}

/// "standard", for the runs standard-fives and standard-hrf.
std::string model_name(const Members& members, const fs::path& parent) {
    const auto name_of = [&](const ComparedRun* entry) {
        return fs::path(entry->folder).lexically_relative(parent).string();
    };
    std::vector<std::string> common = words_of(name_of(members.front()));
    for (const ComparedRun* member : members) {
        const std::vector<std::string> own = words_of(name_of(member));
        std::erase_if(common, [&](const std::string& word) { return std::ranges::find(own, word) == own.end(); });
    }
    return members.size() == 1 || common.empty() ? name_of(members.front()) : fmt::to_string(fmt::join(common, "-"));
}

} // namespace

void name_entries(std::vector<ComparedRun>& entries) {
    name_data(entries);
    std::vector<Members> models;
    for (ComparedRun& entry : entries) {
        if (!entry.model.empty()) continue;
        const auto own = std::ranges::find_if(models, [&](const Members& members) {
            return std::ranges::all_of(members, [&](const ComparedRun* member) { return complements(*member, entry); });
        });
        (own == models.end() ? models.emplace_back() : *own).push_back(&entry);
    }
    const fs::path parent = common_parent(entries);
    for (const Members& members : models) {
        const std::string name = unused_name(model_name(members, parent), entries, &ComparedRun::model);
        for (ComparedRun* member : members) member->model = name;
    }
}

} // namespace fovea::compare
