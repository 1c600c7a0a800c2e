// What stands in a starter config where a declaration gives no default.
#pragma once

#include "kernel/core/plugins/catalogue.hpp"

namespace fovea::kernel {

/// The plugin to start from: the kind's default, else the one that asks for least and offers most.
/// `sweep` is a key that it had better have. Throws an InputError if none is installed.
const Entry& example_plugin(const Catalogue& catalogue, std::string_view kind, std::string_view sweep = {});

/// TOML that the parameter accepts, with words in capitals for text and paths.
std::string example_value(const Catalogue& catalogue, const Value& parameter);

/// The same with capitals for numbers too, so that none is taken for a default.
std::string placeholder(const Catalogue& catalogue, const Value& parameter);

} // namespace fovea::kernel
