#pragma once

#include <fovea/dataset.hpp>

namespace fovea::imaging {

/// The keys of a dataset whose images may have masks.
struct MaskOptions {
    std::filesystem::path masks;
    std::string mask_name;

    template <class Options> static void declare_mask_keys(Params<Options>& params) {
        params.add("masks", &MaskOptions::masks, "A folder of true masks, named like the images");
        params.add("mask_name", &MaskOptions::mask_name,
                   "Makes a mask's name from its image's, which stands for {}, if several could be: \"{}_EX\"");
    }
};

/// Gives each item the mask that has its name, extension aside: at the same relative path, or else the only one
/// anywhere. The masks' names may all add one word to their images'. An item may have none. Items that are themselves
/// among the masks are removed.
void attach_masks(std::vector<Item>& items, const MaskOptions& options, Host host);

} // namespace fovea::imaging
