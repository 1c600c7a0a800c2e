#include "name_filter.hpp"

#include "imaging/listing.hpp"
#include "io/spelling.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <set>

namespace fovea::folder {

NameFilter::NameFilter(std::string key, const std::vector<std::string>& patterns, imaging::Formats formats)
    : key_(std::move(key)), texts_(patterns), formats_(std::move(formats)) {
    for (std::size_t i = 0; i < texts_.size(); ++i) {
        if (texts_[i].find_first_of("*?{") != std::string::npos || texts_[i].ends_with('/'))
            wild_.emplace_back(imaging::NamePattern(texts_[i], formats_), i);
        else plain_.emplace(files::lower_case(texts_[i]), i);
    }
}

std::vector<std::size_t> NameFilter::matches(const std::string& name) const {
    std::vector<std::size_t> places;
    for (const auto& [pattern, place] : wild_)
        if (pattern.covers(name)) places.push_back(place);
    if (plain_.empty()) return places;
    for (std::filesystem::path path = files::lower_case(name); !path.empty(); path = path.parent_path())
        for (const std::string_view whole :
             {std::string_view(path.native()), formats_.without_extension(path.native())})
            for (const std::string_view form : {whole, imaging::file_name(whole)})
                for (auto [entry, end] = plain_.equal_range(std::string(form)); entry != end; ++entry)
                    places.push_back(entry->second);
    return places;
}

std::vector<std::string> NameFilter::unmatched(const std::vector<std::string>& names) const {
    std::vector<bool> matched(texts_.size());
    for (const std::string& name : names)
        for (const std::size_t place : matches(name)) matched[place] = true;
    std::vector<std::string> patterns;
    for (std::size_t i = 0; i < texts_.size(); ++i)
        if (!matched[i]) patterns.push_back(texts_[i]);
    return patterns;
}

void NameFilter::refuse_misspelt(const std::vector<std::string>& patterns, std::vector<std::string> names,
                                 const NameFilter& opposite) const {
    std::erase_if(names, [&](const std::string& name) { return covers(name); });
    std::set<std::string> known;
    for (const std::string& name : names)
        for (const std::string_view word : files::words_of(name)) known.insert(files::lower_case(std::string(word)));
    for (const std::string& pattern : patterns) {
        // The name of one file is much like that of the next.
        if (pattern.find('*') == std::string::npos && formats_.without_extension(pattern) != pattern) continue;
        for (const std::string& meant : files::respellings(files::lower_case(pattern), known)) {
            const auto is_meant = [&](const std::string& text) { return files::equal_ignoring_case(text, meant); };
            if (std::ranges::none_of(opposite.texts_, is_meant) &&
                NameFilter(key_, {meant}, formats_).unmatched(names).empty())
                throw InputError(
                    fmt::format("`{}` has \"{}\", which matches nothing\ndid you mean \"{}\"? If not, list "
                                "that in `include` or `exclude` too",
                                key_, pattern, meant));
        }
    }
}

} // namespace fovea::folder
