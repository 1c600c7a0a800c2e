#include "tasks/run_folders.hpp"

#include <fnmatch.h>

namespace fovea::runs {
namespace fs = std::filesystem;

std::set<fs::path> folders_matching(const fs::path& pattern) {
    std::set<fs::path> found{{}};
    std::error_code unreadable;
    for (const fs::path& part : pattern) {
        std::set<fs::path> longer;
        for (const fs::path& folder : found) {
            if (fs::is_directory(folder / part, unreadable)) {
                longer.insert(folder / part);
                continue;
            }
            for (const fs::directory_entry& child : fs::directory_iterator(folder, unreadable))
                if (child.is_directory(unreadable) &&
                    fnmatch(part.c_str(), child.path().filename().c_str(), FNM_PERIOD) == 0)
                    longer.insert(child.path());
        }
        found = std::move(longer);
    }
    return found;
}

} // namespace fovea::runs
