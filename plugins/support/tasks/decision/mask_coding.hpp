#pragma once

#include "tasks/decision/mask_form.hpp"

namespace fovea::decision {

/// How a picture stands for a mask. One structure is light on black. Several that share a softmax have the numbers of
/// their channels as grey levels. `decision.mask_values` says anything else.
class MaskCoding {
public:
    /// Throws an InputError if the values do not suit the form.
    MaskCoding(const Options& options, const MaskForm& form);

    /// Its values are 1 and -1. Throws an InputError that names `file` if the picture is coded in another way.
    imaging::Mask read(ConstImage picture, const std::string& file) const;

    /// The bytes of PNG files, by what their names add to the photograph's: one for each structure if they may overlap.
    std::map<std::string, std::string> write(const imaging::Mask& mask) const;

private:
    using Colour = std::uint32_t; ///< 0xRRGGBB
    /// For each colour that is not the background, its structures.
    using Legend = std::map<Colour, std::vector<std::size_t>>;

    Legend given_legend(const std::vector<Colour>& used, const std::string& file) const;
    Legend usual_legend(const std::vector<Colour>& used, const std::string& file) const;

    MaskForm form_;
    Legend given_;
};

} // namespace fovea::decision
