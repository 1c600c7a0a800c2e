#include "tasks/images/fellow_eyes.hpp"

#include "tasks/pipeline/names.hpp"

#include <set>

namespace fovea::pipeline {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view word_breaks = "_- .()";

/// The parts of a name such as dr/10_left_2.png.
struct EyeName {
    Item* item;
    std::string_view folder; ///< "dr/"
    std::string_view before; ///< "10"
    std::size_t side;        ///< 0 for left
    std::string_view after;  ///< "2"
    std::string patient = {};
};

bool has_digit(std::string_view text) {
    return text.find_first_of(decimal_digits) != std::string_view::npos;
}

std::string_view without_breaks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(word_breaks), text.size()));
    return text.substr(0, text.find_last_not_of(word_breaks) + 1);
}

/// Nothing unless a word of the file's name, between separators or digits, is a side.
std::optional<EyeName> read_eye_name(Item* item) {
    static const std::vector<std::string> sides{"left", "right", "l", "r", "os", "od", "le", "re"};
    static const std::string word_ends = std::string(word_breaks).append(decimal_digits);
    const std::string_view folder = std::string_view(item->name).substr(0, item->name.rfind('/') + 1);
    std::string_view file = std::string_view(item->name).substr(folder.size());
    file = file.substr(0, file.rfind('.'));
    std::optional<EyeName> found;
    std::size_t longest = 0;
    // The longest word wins, since the R of R01_left is no side; and among equals the last.
    for (std::size_t start = file.find_first_not_of(word_ends); start != std::string_view::npos;) {
        const std::size_t end = std::min(file.find_first_of(word_ends, start), file.size());
        if (const auto side = find_name(sides, file.substr(start, end - start)); side && end - start >= longest) {
            longest = end - start;
            found = {item, folder, without_breaks(file.substr(0, start)), *side % 2, without_breaks(file.substr(end))};
        }
        start = file.find_first_not_of(word_ends, end);
    }
    return found;
}

/// The patient stands before the side. Where that is a prefix or a date, as in eye_left_10, the next number tells.
void read_patients(std::vector<EyeName>& names) {
    constexpr std::size_t most_of_a_number = 48;
    constexpr std::size_t most_of_a_word = 4;
    std::map<std::string_view, std::size_t> counts;
    for (const EyeName& name : names) ++counts[name.before];
    for (EyeName& name : names) {
        name.patient = name.before;
        const std::size_t most = has_digit(name.before) ? most_of_a_number : most_of_a_word;
        if (!name.before.empty() && counts[name.before] <= most) continue;
        if (!name.before.empty() && !name.after.empty()) name.patient += '_';
        name.patient +=
            name.after.substr(0, name.after.find_first_of(word_breaks, name.after.find_first_of(decimal_digits)));
    }
}

/// A patient whose eyes differ in grade has one in each of two folders. Folders that each number from 1 have the same
/// eye of the same number twice.
bool folders_number_alone(const std::vector<EyeName>& names) {
    std::map<std::string_view, std::array<std::set<std::string_view>, 2>> folders;
    for (const EyeName& name : names) folders[name.patient].at(name.side).insert(name.folder);
    std::size_t spread = 0;
    std::size_t repeated = 0;
    std::size_t in_one = 0;
    for (const auto& [patient, sides] : folders) {
        const auto& [left, right] = sides;
        if (left.size() > 1 || right.size() > 1) ++repeated;
        else if (left.size() + right.size() == 2 && left != right) ++spread;
        else ++in_one;
    }
    // A few repeats among many patients are copies.
    return repeated > spread && 100 * repeated > in_one;
}

} // namespace

bool group_fellow_eyes(const std::vector<Item*>& items) {
    std::vector<EyeName> names;
    for (Item* item : items)
        if (std::optional<EyeName> name = read_eye_name(item)) names.push_back(std::move(*name));
    read_patients(names);
    const bool by_folder = folders_number_alone(names);
    std::map<std::string, std::set<std::size_t>> sides;
    for (EyeName& name : names) {
        if (by_folder || name.patient.empty()) name.patient.insert(0, name.folder);
        if (name.patient.ends_with('/')) name.patient.pop_back();
        if (!name.patient.empty()) sides[name.patient].insert(name.side);
    }
    if (std::ranges::none_of(sides, [](const auto& entry) { return entry.second.size() == 2; })) return false;
    std::map<std::string, std::string> known;
    for (const EyeName& name : names)
        if (!name.item->group.empty()) known.try_emplace(name.patient, name.item->group);
    std::erase_if(names, [](const EyeName& name) { return name.patient.empty() || !name.item->group.empty(); });
    for (const EyeName& name : names) name.item->group = known.try_emplace(name.patient, name.patient).first->second;
    return !names.empty();
}

} // namespace fovea::pipeline
