// A model repository on the Hugging Face Hub, seen through the cache that huggingface_hub keeps:
//
//   models--OWNER--NAME/blobs/HASH              the bytes
//                       snapshots/COMMIT/FILE   a link to its blob
//                       refs/REVISION           the commit that a branch or tag last stood for
#pragma once

#include "weights/hub/address.hpp"
#include "weights/hub/client.hpp"

namespace fovea::hub {

class Repository {
public:
    /// Asks the hub what the revision holds. A mirror that cannot list files is asked for each of `usual_names`.
    /// Offline, or if the hub cannot be reached or refuses, the repository is what the cache has of it.
    Repository(Host host, Address address, const std::vector<std::string>& usual_names);

    /// For messages: the address, and whether only the cache is seen.
    std::string title() const;
    /// Why the cache stands in for a hub that was asked; empty if it does not.
    const std::string& outage() const { return outage_; }

    const std::vector<std::string>& names() const { return names_; }
    bool has(const std::string& name) const;
    /// Where fetched files are, by their names.
    std::filesystem::path folder() const { return cache_ / "snapshots" / commit_; }

    /// Downloads a file unless the cache has it.
    std::filesystem::path fetch(const std::string& name) const;
    /// Lets offline runs find this commit by its revision. Call it last, so that they never find half a model.
    void record_revision() const;

private:
    std::string cached_commit() const;
    void list_cached();
    bool list_remote();
    void probe(const std::vector<std::string>& names);
    std::string path_of(const std::string& name) const;
    [[noreturn]] void refuse(const std::string& what, long status) const;

    Client client_;
    Address address_;
    std::filesystem::path cache_;
    std::string commit_;
    std::vector<std::string> names_;
    std::string outage_;
    bool online_ = false;
};

} // namespace fovea::hub
