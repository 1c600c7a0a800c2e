// More keys that the host adds to every dataset, as in shared_options.hpp: how its list becomes the images of a run.
#pragma once

#include <fovea/shared_options.hpp>

namespace fovea {

struct ListingOptions {
    /// Runs of Fovea 0.1 store no number. Their records are tied to the list that they were made from.
    static constexpr int first_format = 1;
    static constexpr const char* format_key = "listing_format";

    bool infer_patients = true;
    bool allow_burnt_in_text = false;
    int listing_format = 2;

    bool in_first_format() const { return listing_format == first_format; }

    template <class Options> static void declare_shared(Params<Options>& params) {
        using Self = ListingOptions;
        params.add("infer_patients", &Self::infer_patients,
                   "Where the data names no patient, take it from a DICOM header, or from names such as 10_left");
        params.add("allow_burnt_in_text", &Self::allow_burnt_in_text,
                   "Use images whose header says that text is in their pixels; pictures in the results then show it");
        params
            .add(format_key, &Self::listing_format,
                 "Set by Fovea: 1 in a run that 0.1 began, which keeps its patients, sample and split")
            .range(first_format, 2);
    }
};

/// The section of a config that holds its dataset.
inline constexpr const char* data_section = "data";

/// A config without the keys that may differ between two attempts at one run, since the run checks its list itself.
inline Value without_listing_keys(Value config) {
    if (!config.has(data_section)) return config;
    const Value data = Value(config[data_section]).set(ListingOptions::format_key, {}).set("allow_burnt_in_text", {});
    return config.set(data_section, data);
}

} // namespace fovea
