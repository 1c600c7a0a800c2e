#include "privacy.hpp"

#include <algorithm>
#include <filesystem>
#include <regex>

namespace fovea::document {
namespace {

bool names_something(const std::string& clause, const std::vector<Item>& items) {
    // A path, a quotation, or a word that ends as a file's name does. A key such as data.label_map is none.
    static const std::regex file(R"([/\\"]|(^|\s)(?!(data|model|task|decision|calibrator|quality)\.)\S+\.[A-Za-z]\w*)");
    // A shorter one, such as the patient 7, stands in many a sentence by chance, and identifies nobody.
    const auto holds = [&](const std::string& name) {
        return name.size() > 3 && clause.find(name) != std::string::npos;
    };
    return std::regex_search(clause, file) || std::ranges::any_of(items, [&](const Item& item) {
               return holds(std::filesystem::path(item.name).stem()) || holds(item.group);
           });
}

} // namespace

Value without_names(const Value& table) {
    Value kept = Value::table();
    for (const std::string& key : table.keys()) {
        const Value& entry = table[key];
        if (key == "skipped" || key == "duplicates") kept.append(key, entry.is_list() ? Value(entry.size()) : entry);
        else if (key == "data")
            kept.append(key, Value::table({{"type", entry["type"]},
                                           {"split", entry["split"]},
                                           {"exif", entry["exif"]},
                                           {"sample", entry["sample"]},
                                           {"filtered", entry.has("filtered")
                                                            ? entry["filtered"]
                                                            : Value(entry.has("include") || entry.has("exclude"))}}));
        else if (key != "warnings" && key != "notes" && key != "expect") kept.append(key, entry);
    }
    return kept;
}

std::vector<std::string> shown_warnings(const std::vector<std::string>& warnings, const std::vector<Item>& items) {
    static const std::regex opening(R"(:|\n|, such as|; )");
    static const std::regex quoted_answer(R"(the same answer, "[^"]*",)");
    std::vector<std::string> shown;
    std::size_t withheld = 0;
    for (const std::string& warning : warnings) {
        // A comparison repeats those of its runs.
        if (warning.starts_with("in ")) continue;
        std::smatch end;
        const std::string clause = std::regex_replace(
            std::regex_search(warning, end, opening) ? end.prefix().str() : warning, quoted_answer, "the same answer");
        if (names_something(clause, items)) ++withheld;
        else shown.push_back(clause);
    }
    if (withheld > 0)
        shown.push_back(std::to_string(withheld) +
                        " of its warnings may name a file or a patient; its own report has them");
    return shown;
}

} // namespace fovea::document
