#pragma once

#include "kernel/core/plugins/catalogue.hpp"

namespace fovea::kernel {

/// A commented config to start from. It is valid as it stands, though its paths lead nowhere.
struct Starter {
    struct Blank {
        std::size_t line; ///< counted from 1
        std::string key;  ///< dotted, as in an override
    };

    std::string text;
    std::vector<Blank> blanks; ///< what only the user can know
};

/// Throws an InputError if the task needs a kind of plugin of which none is installed.
Starter starter_config(const Catalogue& catalogue, const Entry& task);

} // namespace fovea::kernel
