#pragma once

#include <fovea/host.hpp>

#include <filesystem>

namespace fovea::html {

/// Embeds a run's pictures. One that is missing, lies outside the run, or would make the page too large leaves a
/// labelled gap and a warning.
class Gallery {
public:
    Gallery(Host host, const std::filesystem::path& directory);

    std::string render(const Value& block);

private:
    /// Throws an InputError whose message is the reason.
    std::string data_url(const std::string& file);

    Host host_;
    std::filesystem::path directory_;
    std::uintmax_t bytes_ = 0;
    bool warned_ = false;
};

} // namespace fovea::html
