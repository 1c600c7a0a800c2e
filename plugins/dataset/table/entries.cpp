#include "entries.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::label_table {
namespace {

/// One line for each of the first few.
std::string lines_of(const std::vector<std::string>& faults) {
    constexpr std::size_t most = 10;
    std::string text;
    for (std::size_t i = 0; i < std::min(faults.size(), most); ++i) text += faults[i] + '\n';
    return faults.size() > most ? text + fmt::format("and {} more such\n", faults.size() - most) : text;
}

} // namespace

void Entries::add(const tables::Row& row, std::string_view id, Item item) {
    const std::vector<std::size_t> found = images_->find(id);
    const std::vector<std::string>& names = images_->names();
    if (found.size() == 1) {
        item.name = names[found.front()];
        item.path = images_->folder() / item.name;
    } else {
        // Not the id alone, which might also be the name of another row's image.
        item.name = fmt::format("{} (line {})", id.empty() ? "no image" : id, row.line);
        if (id.empty()) item.skipped = "the row names no image";
        if (item.skipped.empty()) {
            item.skipped = found.empty() ? fmt::format("there is no image \"{}\"", id)
                                         : fmt::format("\"{}\" may be {} or {}", id, names[found[0]], names[found[1]]);
            missing_.push_back(fmt::format("line {}: {}", row.line, item.skipped));
        }
    }
    const auto [entry, fresh] = entries_.try_emplace(item.name, Entry{item, row.line});
    if (!fresh) merge(row, entry->second, item);
}

void Entries::merge(const tables::Row& row, Entry& first, const Item& again) {
    ++repeats_;
    if (!again.skipped.empty()) return;
    if (first.item.label.empty() && !again.label.empty()) first = {again, row.line};
    std::vector<std::pair<std::string, std::string>> cells{
        {first.item.label, again.label}, {first.item.group, again.group}, {first.item.source, again.source}};
    for (const auto& [column, stratum] : again.strata) cells.emplace_back(first.item.strata.at(column), stratum);
    for (const auto& [before, now] : cells) {
        if (before == now) continue;
        first.item.skipped = fmt::format(R"({} has "{}" in line {}, but "{}" in line {})", again.name, before,
                                         first.line, now, row.line);
        contradictions_.push_back(first.item.skipped);
        return;
    }
}

std::vector<Item> Entries::finish(bool skip, Host host) const {
    const std::string folder = images_->folder();
    if (const std::size_t faults = missing_.size() + contradictions_.size(); faults > 0 && !skip)
        throw InputError(fmt::format("{}: {} of its rows cannot be used with the images in {}\n{}{}mend them, or go on "
                                     "without them with `on_error = \"skip\"`",
                                     table_->origin(), faults, folder, lines_of(missing_), lines_of(contradictions_)));
    if (repeats_ > 0)
        host.warn(fmt::format("{}: {} of its rows repeat an image, which is used once", table_->origin(), repeats_));

    std::vector<Item> items;
    items.reserve(entries_.size());
    for (const auto& [name, entry] : entries_) items.push_back(entry.item);
    const std::size_t listed = std::ranges::count_if(items, [](const Item& item) { return !item.path.empty(); });
    if (listed < images_->names().size())
        host.note(fmt::format("{} selects {} of the {} images in {}", table_->origin(), listed, images_->names().size(),
                              folder));
    return items;
}

} // namespace fovea::label_table
