#pragma once

#include "tests/harness/harness.hpp"

/// The options of a built-in plugin that needs some, as key=value, by the name of its library. The files that they name
/// go into `scratch`.
std::vector<std::string> needed_options(const std::string& library, const harness::Scratch& scratch);
