#pragma once

#include "imaging/fit.hpp"
#include "imaging/formats.hpp"

#include <fovea/decoder.hpp>

#include <mutex>

namespace fovea::imaging {

/// Chooses more fits for an image once its size is known.
using FurtherFits = std::function<std::vector<Fit>(Extent original)>;

struct Decoded {
    Picture picture;
    Extent original;                   ///< upright, before fitting
    std::vector<std::string> warnings; ///< each names the image
    std::vector<Picture> further = {}; ///< one for each further fit, whose warnings are dropped
};

/// The host's decoder plugins. Each is loaded when a file first needs it. Many threads may use this at once.
class Decoders {
public:
    explicit Decoders(Host host);

    /// Loads the decoder that a file's extension suggests, so that the run knows of it before any work.
    void expect(std::string_view name) const;

    /// Empty for a format that has none, and for a damaged file, which `decode` will report.
    FileHeader header(const std::string& file) const;

    /// Reads an image file as RGB, turned upright if `exif`. With a fit, the picture has the fit's size. Throws an
    /// InputError that names `name` unless the whole image is there.
    Decoded decode(std::string_view bytes, const std::string& name, const std::optional<Fit>& fit,
                   const FurtherFits& further = {}, bool exif = true) const;

private:
    const Decoder& load(const std::string& type) const;

    Host host_;
    Formats formats_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, Decoder> loaded_;
};

} // namespace fovea::imaging
