#pragma once

#include <fovea/value.hpp>

#include <filesystem>

namespace fovea::kernel {

/// A plugin that was found. Nothing here needs its library to be loaded.
struct Entry {
    std::string kind;
    std::string name;
    std::filesystem::path library;
    Value manifest;         ///< its `parameters` include those that its kind shares
    bool installed = false; ///< it lies in the last folder
};

/// The plugins in a list of folders. Where two have the same kind and name, the earlier folder wins. The
/// last folder is the installation's own.
class Catalogue {
public:
    explicit Catalogue(const std::vector<std::filesystem::path>& folders);

    /// By kind, then name.
    const std::vector<Entry>& entries() const { return entries_; }
    /// Why a library was passed over. One broken file does not stop the others.
    const std::vector<std::string>& problems() const { return problems_; }

    /// Null if there is none.
    const Entry* find(std::string_view kind, std::string_view name) const;
    const Entry* default_of(std::string_view kind) const;
    std::vector<std::string> names(std::string_view kind) const;
    std::vector<std::string> kinds() const;
    Value manifests(std::string_view kind) const;

private:
    void add(const std::filesystem::path& library, bool installed);

    std::vector<Entry> entries_;
    std::vector<std::string> problems_;
};

} // namespace fovea::kernel
