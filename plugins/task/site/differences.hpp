// What differs between a clinic and home, in words.
#pragma once

#include "tasks/home/home.hpp"

namespace fovea::site {

/// "colour: redder", for each trait that a person can see and that differs clearly; the greatest first.
std::vector<std::string> differences_in_look(const home::Photographs& home, const home::Photographs& clinic);

/// What needs no labels, with intervals: `rejected_share` if there is a quality check, `called_diseased`, and
/// `agreement`, the share of patients with several photographs who get one answer for all.
Value behaviour_of(const results::Rows& assessed, bool checked, std::uint64_t seed);

/// One for each of those whose intervals at home and here do not meet.
std::vector<std::string> differences_in_behaviour(const Value& home, const Value& clinic);

} // namespace fovea::site
