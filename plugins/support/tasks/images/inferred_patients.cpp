#include "tasks/images/inferred_patients.hpp"

#include "io/hash.hpp"
#include "tasks/images/fellow_eyes.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <array>

namespace fovea::pipeline {
namespace {

using FilesById = std::map<std::string, std::vector<Item*>>;

/// What anonymising tools write in place of an id.
bool is_placeholder(std::string id) {
    constexpr std::array words{"",     "anon", "anonymous", "anonymized", "anonymised", "deidentified", "removed",
                               "none", "null", "na",        "unknown",    "patient",    "patientid",    "id"};
    std::erase_if(id, [](char letter) { return std::string_view(" -_./^*#?0xX").find(letter) != std::string::npos; });
    return std::ranges::count(words, files::lower_case(id)) > 0;
}

/// An id that all the files share, or far more than one patient has, is that of an anonymised export.
bool is_shared_by_an_export(std::size_t files, std::size_t all) {
    constexpr std::size_t one_visit = 4;
    constexpr std::size_t many_visits = 48;
    return files == all ? files > one_visit : files > many_visits && 20 * files > all;
}

/// Groups the items of each id that at least `least` files have. Returns whether there were any.
bool group_by_id(const FilesById& by_id, const char* kind, std::size_t least) {
    std::size_t all = 0;
    for (const auto& [id, items] : by_id) all += items.size();
    bool any = false;
    for (const auto& [id, items] : by_id) {
        if (items.size() < least || is_shared_by_an_export(items.size(), all)) continue;
        const std::string pseudonym =
            fmt::format("{}-{:.12}", kind, files::sha256(fmt::format("fovea {} {}", kind, id)));
        for (Item* item : items) {
            if (!item->group.empty()) continue;
            item->group = pseudonym;
            any = true;
        }
    }
    return any;
}

struct SourceFiles {
    std::vector<Item*> items;
    FilesById by_patient;
    FilesById by_study;
};

} // namespace

void infer_patients(Host host, std::vector<Item>& items, const std::vector<FileHeader>& headers) {
    std::map<std::string, SourceFiles> sources;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (items[i].path.empty()) continue;
        SourceFiles& source = sources[items[i].source];
        source.items.push_back(&items[i]);
        if (!items[i].group.empty()) continue;
        if (!is_placeholder(headers[i].patient)) source.by_patient[headers[i].patient].push_back(&items[i]);
        if (!headers[i].study.empty()) source.by_study[headers[i].study].push_back(&items[i]);
    }
    bool by_header = false;
    bool by_name = false;
    for (auto& [name, source] : sources) {
        by_header = group_by_id(source.by_patient, "patient", 1) || by_header;
        if (std::ranges::none_of(source.items, [](const Item* item) { return item->group.empty(); })) continue;
        by_name = group_fellow_eyes(source.items) || by_name;
        by_header = group_by_id(source.by_study, "study", 2) || by_header;
    }
    if (by_header) host.note("patients are taken from the files' headers");
    if (by_name) host.note("patients are taken from the names of left and right eyes");
}

} // namespace fovea::pipeline
