#include "class_folders.hpp"
#include "imaging/listing.hpp"
#include "imaging/masks.hpp"
#include "name_filter.hpp"

#include <fovea/dataset.hpp>
#include <fovea/listing_options.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea {

/// The images in a folder. The folders directly below it are the classes, unless a pattern takes them from the names.
class Folder {
public:
    // NOLINTNEXTLINE(misc-multiple-inheritance): each base is a plain set of keys
    struct Options : DatasetOptions, PatientOptions, ImageFileOptions, imaging::MaskOptions, OptionsTable {
        std::filesystem::path path;
        std::string pattern;
        bool labelled = true;
        std::vector<std::string> include;
        std::vector<std::string> exclude;
        std::string source;
        std::vector<std::string> strata;
    };

    static void declare(Params<Options>& params) {
        params.about("Images in a folder: one sub-folder a class, or flat and unlabelled");
        params.default_of_kind();
        params.add("path", &Options::path, "The folder, or one image").required();
        params.add("pattern", &Options::pattern, "Reads {label}, {group} and {source} from names: \"*_{label}.png\"");
        params.add("labelled", &Options::labelled, "Whether the sub-folders are classes");
        params.add("include", &Options::include, "Use only files and folders that match one of these: \"*_left.*\"");
        params.add("exclude", &Options::exclude, "Leave out files and folders that match one of these");
        params.add("strata", &Options::strata,
                   "A name for each level of sub-folders above the classes, such as [\"week\"]");
        Options::declare_mask_keys(params);
        params.add("source", &Options::source, "What the results call this data set");
        Options::declare_image_file_keys(params);
        PatientOptions::declare_patient_keys(params);
    }

    Folder(Options options, Host host) : options_(std::move(options)), host_(host), formats_(host) {}

    std::vector<Item> list() const {
        const bool single = std::filesystem::is_regular_file(options_.path);
        const std::filesystem::path root = single ? options_.path.parent_path() : options_.path;
        std::vector<Item> items;
        for (const std::string& name : single ? std::vector{options_.path.filename().string()} : chosen_names())
            items.push_back({.name = name, .path = root / name, .source = options_.source});
        imaging::attach_masks(items, options_, host_);
        if (options_.labelled && options_.pattern.find("{label}") == std::string::npos)
            folder::label_by_folder(items, options_.path, options_.label_map, options_.strata.size(), host_);
        folder::strata_by_folder(items, options_.strata);
        if (!options_.pattern.empty()) imaging::read_names(items, options_.pattern, options_.path, formats_);
        return items;
    }

private:
    std::vector<std::string> chosen_names() const {
        std::vector<std::string> names = imaging::list_images(options_.path, formats_);
        if (names.empty())
            throw InputError(fmt::format("there is no image in {}\npoint `path` at a folder of photographs",
                                         options_.path.string()));
        const folder::NameFilter include("include", options_.include, formats_);
        const folder::NameFilter exclude("exclude", options_.exclude, formats_);
        check_patterns(include, exclude, names);
        check_patterns(exclude, include, names);
        const std::string example = names.front();
        std::erase_if(names, [&](const std::string& name) {
            return (!options_.include.empty() && !include.covers(name)) || exclude.covers(name);
        });
        if (names.empty())
            throw InputError(
                fmt::format("`include` and `exclude` leave no image in {}\nthey are matched with names such as {}",
                            options_.path.string(), example));
        return names;
    }

    /// What a pattern names may be absent today, so only a misspelling is refused.
    void check_patterns(const folder::NameFilter& filter, const folder::NameFilter& opposite,
                        const std::vector<std::string>& names) const {
        const std::vector<std::string> unmatched = filter.unmatched(names);
        if (unmatched.empty()) return;
        if (!read_shared<ListingOptions>(options_.table).in_first_format())
            filter.refuse_misspelt(unmatched, names, opposite);
        const std::string more = unmatched.size() > 1 ? fmt::format(", and {} more such", unmatched.size() - 1) : "";
        host_.warn(fmt::format("`{}` has \"{}\", which matches nothing in {}{}\nit is matched with names such as {}",
                               filter.key(), unmatched.front(), options_.path.string(), more, names.front()));
    }

    Options options_;
    Host host_;
    imaging::Formats formats_;
};

} // namespace fovea

FOVEA_DATASET(fovea::Folder, "folder")
