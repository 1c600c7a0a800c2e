#pragma once

#include <fovea/model_info.hpp>

namespace fovea::maps {

/// What stands in for the parts of an image that are taken away.
class Baseline {
public:
    static constexpr const char* help = "What stands for nothing: black, white, mean (0 once the model has normalised "
                                        "it), blur (of the image), a level in 0..1, or three for R, G and B";

    /// Throws an InputError if `given` is none of those, or asks for a mean that the model does not tell.
    Baseline(const Value& given, const ModelInfo& model);

    Picture of(ConstImage image) const;
    /// Such as "black" or "a blurred copy".
    const std::string& words() const { return words_; }

private:
    std::vector<double> colour_; ///< one level or three; none for the blur
    std::string words_;
};

} // namespace fovea::maps
