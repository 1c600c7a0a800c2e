#include "patient_column.hpp"

#include "io/tables/text.hpp"
#include "labels.hpp"

#include <fovea/abi/task.h>

#include <algorithm>
#include <set>

namespace fovea::label_table {
namespace {

bool is_yes_or_no(const std::string& value) {
    static const std::set<std::string> answers{"0",    "1",     "y",    "n",       "yes",     "no",
                                               "true", "false", "case", "control", "patient", "healthy"};
    return answers.contains(tables::folded(value));
}

/// Whether so many photographs can be those of the patients with these ids.
bool can_be_patients(const std::set<std::string>& ids, std::size_t photographs, bool called_group) {
    constexpr std::size_t many_visits = 48;
    constexpr std::size_t more_than_any_arms = 10;
    const auto each_has_at_most = [&](std::size_t most) { return photographs <= most * ids.size(); };
    if (called_group) return each_has_at_most(ids.size() > more_than_any_arms ? 4 : 2);
    return each_has_at_most(std::ranges::all_of(ids, is_yes_or_no) ? 8 : many_visits);
}

} // namespace

bool holds_patients(const tables::Table& table, std::size_t column) {
    // In the tables that Fovea writes, `group` is the patient.
    if (std::filesystem::exists(std::filesystem::path(table.origin()).parent_path() / FOVEA_RUN_JOURNAL)) return true;
    Spellings spellings;
    std::set<std::string> ids;
    std::size_t photographs = 0;
    for (const tables::Row& row : table.rows()) {
        std::string id = spellings.of(row[column]);
        if (id.empty()) continue;
        ++photographs;
        ids.insert(std::move(id));
    }
    return can_be_patients(ids, photographs, table.find("group") == column);
}

} // namespace fovea::label_table
