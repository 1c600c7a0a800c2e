#pragma once

#include "kernel/host/console.hpp"
#include "kernel/plugins/catalogue.hpp"

namespace fovea::kernel {

namespace exit_status {
inline constexpr int done = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int requirement_missed = 3;
inline constexpr int interrupted = 130;
} // namespace exit_status

/// What was typed after the command's name.
struct Arguments {
    std::vector<std::string> words; ///< all that is not a flag
    std::vector<std::string> plugin_dirs;
    std::string out;
    int threads = 0;
    bool fresh = false;
    bool quiet = false;
    bool json = false;
    bool no_data = false;
};

/// Each prints its result to standard output, and returns the exit status.
int run_command(const Arguments& arguments, const Catalogue& catalogue, Console& console);
int check_command(const Arguments& arguments, const Catalogue& catalogue, Console& console);
int list_command(const Arguments& arguments, const Catalogue& catalogue, Console& console);
int describe_command(const Arguments& arguments, const Catalogue& catalogue, Console& console);

} // namespace fovea::kernel
