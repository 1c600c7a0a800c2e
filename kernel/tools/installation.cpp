#include "kernel/tools/installation.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace fovea::kernel {
namespace fs = std::filesystem;

fs::path installed(const fs::path& below) {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / below;
}

std::vector<fs::path> search_path(const std::vector<std::string>& given) {
    std::vector<fs::path> folders(given.begin(), given.end());
    for (const fs::path& folder : folders)
        if (!fs::is_directory(folder))
            throw InputError(fmt::format("--plugin-dir {} is not a folder", folder.string()));
    const char* variable = std::getenv("FOVEA_PLUGIN_PATH");
    std::istringstream listed(variable == nullptr ? "" : variable);
    for (std::string folder; std::getline(listed, folder, ':');)
        if (!folder.empty()) folders.emplace_back(folder);
    folders.push_back(installed("lib/fovea/plugins"));
    return folders;
}

void point_libraries_to_their_data() {
    // sdk/cmake/bundle.cmake writes it, with a line NAME=FILE for each.
    const fs::path folder = installed("lib/fovea/runtime");
    std::ifstream variables(folder / "variables");
    for (std::string name, file; std::getline(variables, name, '=') && std::getline(variables, file);)
        ::setenv(name.c_str(), (folder / file).c_str(), 0);
}

} // namespace fovea::kernel
