#include "imaging/listing.hpp"
#include "imaging/masks.hpp"
#include "naming/name_pattern.hpp"

#include <fovea/dataset.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea {

using naming::NamePattern;

/// The images in a folder. The folders directly below it are the classes, unless a pattern takes them from the names.
struct Folder {
    struct Options : PatientOptions {
        std::filesystem::path path;
        std::string pattern;
        bool labelled = true;
        std::vector<std::string> include;
        std::vector<std::string> exclude;
        std::filesystem::path masks;
        std::string source;
    };

    static void declare(Params<Options>& params) {
        params.about("Images in a folder: one sub-folder a class, or flat and unlabelled");
        params.default_of_kind();
        params.add("path", &Options::path, "The folder, or one image").required();
        params.add("pattern", &Options::pattern, "Reads {label}, {group} and {source} from names: \"*_{label}.png\"");
        params.add("labelled", &Options::labelled, "Whether the sub-folders are classes");
        params.add("include", &Options::include, "Use only files and folders that match one of these: \"*_left.*\"");
        params.add("exclude", &Options::exclude, "Leave out files and folders that match one of these");
        params.add("masks", &Options::masks, "A folder of lesion masks, named like the images");
        params.add("source", &Options::source, "What the results call this data set");
        PatientOptions::declare_patient_keys(params);
    }

    std::vector<Item> list() const {
        const bool single = std::filesystem::is_regular_file(options.path);
        const std::filesystem::path root = single ? options.path.parent_path() : options.path;
        std::vector<Item> items;
        for (const std::string& name : single ? std::vector{options.path.filename().string()} : chosen_names())
            items.push_back({.name = name, .path = root / name, .source = options.source});
        if (!options.masks.empty()) imaging::attach_masks(items, options.masks);
        if (options.labelled && options.pattern.find("{label}") == std::string::npos) label_by_folder(items);
        if (!options.pattern.empty()) naming::read_names(items, options.pattern, options.path);
        return items;
    }

    Options options;

private:
    std::vector<std::string> chosen_names() const {
        std::vector<std::string> names = imaging::list_images(options.path);
        if (names.empty())
            throw InputError(
                fmt::format("there is no image in {}\npoint `path` at a folder of photographs", options.path.string()));
        const std::vector<NamePattern> include(options.include.begin(), options.include.end());
        const std::vector<NamePattern> exclude(options.exclude.begin(), options.exclude.end());
        const std::string example = names.front();
        std::erase_if(names, [&](const std::string& name) {
            const auto covers = [&](const NamePattern& pattern) { return pattern.covers(name); };
            return (!include.empty() && std::ranges::none_of(include, covers)) || std::ranges::any_of(exclude, covers);
        });
        if (names.empty())
            throw InputError(
                fmt::format("`include` and `exclude` leave no image in {}\nthey are matched with names such as {}",
                            options.path.string(), example));
        return names;
    }

    static void label_by_folder(std::vector<Item>& items) {
        const auto nested = [](const Item& item) { return item.name.find('/') != std::string::npos; };
        if (std::ranges::none_of(items, nested)) return;
        for (Item& item : items) {
            if (nested(item)) item.label = item.name.substr(0, item.name.find('/'));
            else item.skipped = "it lies outside the class folders; move it into one, or set `labelled = false`";
        }
    }
};

} // namespace fovea

FOVEA_DATASET(fovea::Folder, "folder")
