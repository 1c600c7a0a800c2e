#include "imaging/listing.hpp"

#include "io/text.hpp"

#include <fovea/abi/task.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace fovea::imaging {
namespace {

namespace fs = std::filesystem;

constexpr std::array litter{"__MACOSX", "Thumbs.db",  "desktop.ini", "$RECYCLE.BIN", "System Volume Information",
                            "@eaDir",   "lost+found", "DICOMDIR"};

bool is_litter(const std::string& name) {
    return std::ranges::any_of(litter, [&](const char* each) { return files::equal_ignoring_case(name, each); });
}

class FolderWalk {
public:
    explicit FolderWalk(const Formats& formats) : formats_(&formats) {}

    void enter(const fs::path& folder, const std::string& prefix) {
        fs::path real = fs::canonical(folder);
        // A link to a folder that holds one being read would lead back here.
        const auto inside = [&](const fs::path& open) { return std::ranges::mismatch(real, open).in1 == real.end(); };
        if (std::ranges::any_of(open_, inside)) return;
        open_.push_back(std::move(real));
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) visit(entry, prefix);
        open_.pop_back();
    }

    std::vector<std::string> images;

private:
    void visit(const fs::directory_entry& entry, const std::string& prefix) {
        const std::string name = entry.path().filename();
        if (name.starts_with('.') || is_litter(name)) return;
        std::error_code broken_link;
        if (entry.is_directory(broken_link)) {
            // The pictures of a run that was written among the photographs are not photographs.
            if (!fs::exists(entry.path() / FOVEA_RUN_JOURNAL)) enter(entry.path(), prefix + name + '/');
        } else if (broken_link || formats_->without_extension(name) != name ||
                   (entry.is_regular_file() && formats_->starts_like_an_image(entry.path())))
            images.push_back(prefix + name);
    }

    const Formats* formats_;
    std::vector<fs::path> open_;
};

} // namespace

std::vector<std::string> list_images(const fs::path& folder, const Formats& formats) {
    FolderWalk walk(formats);
    try {
        walk.enter(folder, "");
    } catch (const fs::filesystem_error& failure) {
        throw InputError(fmt::format("cannot read the folder {}: {}\ncheck its path and its permissions",
                                     (failure.path1().empty() ? folder : failure.path1()).string(),
                                     failure.code().message()));
    }
    std::ranges::sort(walk.images);
    return std::move(walk.images);
}

std::string_view file_name(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

} // namespace fovea::imaging
