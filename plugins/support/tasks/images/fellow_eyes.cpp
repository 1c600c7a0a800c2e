#include "tasks/images/fellow_eyes.hpp"

#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <array>
#include <unordered_map>

namespace fovea::pipeline {
namespace {

constexpr const char* separators = "_- .";

/// 0 for a word that names the left eye, as "left", "L2" and "OS" do, and 1 for the right.
std::optional<std::size_t> side_of(std::string_view word) {
    static const std::vector<std::string> words{"left", "right", "l", "r", "os", "od", "le", "re"};
    const std::optional<std::size_t> place = find_name(words, word.substr(0, word.find_last_not_of("0123456789") + 1));
    return place ? std::optional(*place % 2) : std::nullopt;
}

} // namespace

void warn_of_fellow_eyes(Host host, const std::vector<Item>& items) {
    // By what stands before the side in the file's name.
    std::unordered_map<std::string_view, std::array<const Item*, 2>> eyes;
    for (const Item& item : items) {
        if (!item.group.empty() || !item.skipped.empty()) continue;
        const std::string_view name = std::string_view(item.name).substr(item.name.rfind('/') + 1);
        for (std::size_t end = name.find_first_of(separators); end != std::string_view::npos;) {
            const std::size_t next = name.find_first_of(separators, end + 1);
            if (const std::optional<std::size_t> side = side_of(name.substr(end + 1, next - end - 1))) {
                std::array<const Item*, 2>& pair = eyes[name.substr(0, end)];
                pair.at(*side) = &item;
                if (pair[0] == nullptr || pair[1] == nullptr) break;
                host.warn(
                    fmt::format("{} and {} look like the eyes of one patient, but the data names no patient, so a "
                                "split can part them and intervals are too narrow\ntake the patient from the "
                                "name, as in data.pattern = \"{{group}}{}*\", or from a table's group_column",
                                pair[0]->name, pair[1]->name, name[end]));
                return;
            }
            end = next;
        }
    }
}

} // namespace fovea::pipeline
