#include "tasks/decision/labels.hpp"

#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cmath>

namespace fovea::decision {
namespace {

// Each word stands between spaces, in lower case and without its own spaces or punctuation.
constexpr std::string_view healthy_words =
    " normal normals healthy control controls negative nodr nondr noapparentdr noapparentretinopathy noretinopathy "
    "nodisease normalfundus ";
constexpr std::string_view gradable_words = " gradable gradeable good goodquality usable readable adequate ";
constexpr std::string_view ungradable_words = " ug reject rejected inadequate unusable technicalfailure ";
constexpr std::string_view unknown_words =
    " unknown unk na nan null missing nolabel unlabelled unlabeled nograde ungraded notgraded notapplicable "
    "notavailable notknown notassessed undetermined indeterminate uncertain unsure unclear inconclusive pending tbd ";
/// These count within a longer label too, as in "5_ungradable".
constexpr std::array ungradable_stems{
    "ungradab",    "ungradeab",     "nongrad",    "notgradab",   "notgradeab",         "cannotgrade",
    "cantgrade",   "unabletograde", "unreadable", "notreadable", "unassessable",       "notassessable",
    "poorquality", "badquality",    "lowquality", "poorimage",   "insufficientquality"};
/// What statistics packages write for a missing number.
constexpr std::array missing_numbers{"-1", "-1.0", "-9", "-99", "-999"};

} // namespace

Meaning meaning_of(const std::string& label) {
    const bool only_marks = label.find_first_not_of("?-_./ ") == std::string::npos;
    if (only_marks || std::ranges::count(missing_numbers, label) > 0) return Meaning::unknown;
    std::string word = files::lower_case(label);
    std::erase_if(word, [](unsigned char letter) { return std::ispunct(letter) != 0 || letter == ' '; });
    const auto is_among = [&](std::string_view words) { return words.find(' ' + word + ' ') != std::string::npos; };
    const auto holds = [&](const char* stem) { return word.find(stem) != std::string::npos; };
    if (is_among(unknown_words)) return Meaning::unknown;
    if (is_among(ungradable_words) || std::ranges::any_of(ungradable_stems, holds)) return Meaning::ungradable;
    if (is_among(gradable_words)) return Meaning::gradable;
    return is_among(healthy_words) ? Meaning::healthy : Meaning::other;
}

double number_in(std::string label) {
    std::ranges::replace(label, ',', '.');
    double number = 0;
    const char* end = label.data() + label.size();
    const auto [last, error] = std::from_chars(label.data() + (label.starts_with('+') ? 1 : 0), end, number);
    return error == std::errc() && last == end && std::isfinite(number) ? number : std::nan("");
}

std::string listed(const std::vector<std::string>& names) {
    return fmt::format("{:.400}", fmt::to_string(fmt::join(names, ", ")));
}

} // namespace fovea::decision
