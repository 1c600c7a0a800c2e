// The commands for a plugin's author.
#include "kernel/tools/cli/commands.hpp"
#include "kernel/tools/cli/plugin_test_command.hpp"
#include "kernel/tools/cluster/job_scripts.hpp"
#include "kernel/tools/installation.hpp"
#include "kernel/tools/scaffold/project.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace fovea::kernel {
namespace {

/// Whether typing `fovea` starts this program. CMake then finds its package too.
bool first_on_path() {
    const char* variable = std::getenv("PATH");
    std::istringstream listed(variable == nullptr ? "" : variable);
    std::error_code unreadable;
    for (std::string folder; std::getline(listed, folder, ':');)
        if (std::filesystem::exists(folder + "/fovea", unreadable))
            return std::filesystem::equivalent(folder, installed("bin"), unreadable) && folder.starts_with('/');
    return false;
}

int new_command(const Arguments& arguments, const Catalogue& /*catalogue*/, Console& /*console*/) {
    const std::string& kind = arguments.words[0];
    const std::string& name = arguments.words[1];
    write_project(kind, name, Catalogue({installed("lib/fovea/plugins")}));
    std::cout << fmt::format("The {0} \"{1}\" is in {1}/plugin.cpp. To build, test and run it:\n\n", kind, name);
    if (!first_on_path()) std::cout << "  export PATH=" << shell_word(installed("bin").string()) << ":\"$PATH\"\n";
    std::cout << "  cd " << name << '\n'
              << "  cmake -B build && cmake --build build\n"
                 "  ctest --test-dir build --output-on-failure\n"
                 "  fovea run experiment.toml --plugin-dir build\n";
    return exit_status::done;
}

} // namespace

std::vector<Command> plugin_commands() {
    return {{"plugin new", "KIND NAME", "Start a plugin of your own in ./NAME", {}, 2, 2, new_command},
            plugin_test_command()};
}

} // namespace fovea::kernel
