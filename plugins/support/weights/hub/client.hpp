// HTTP requests to the hub, on libcurl.
#pragma once

#include "weights/hub/settings.hpp"

#include <fovea/host.hpp>

#include <chrono>

namespace fovea::hub {

/// A failure that may pass: no connection, a broken transfer, or a busy server.
class Outage : public Error {
public:
    explicit Outage(const std::string& message, std::chrono::seconds wait = {}) : Error(message), wait_(wait) {}

    /// How long the server asked to be left alone; 0 if it did not say.
    std::chrono::seconds wait() const { return wait_; }

private:
    std::chrono::seconds wait_;
};

struct Reply {
    long status = 0;
    // These are what the hub itself said, never a host that it redirected to.
    std::string hash;   ///< X-Linked-ETag, else ETag, without quotes
    std::string commit; ///< X-Repo-Commit

    bool ok() const { return status / 100 == 2; }
};

/// A piece of a successful reply's body.
struct Piece {
    std::string_view bytes;
    std::uint64_t offset = 0; ///< in the whole file
    std::uint64_t total = 0;  ///< the whole file's size; 0 if unknown
};

class Client {
public:
    using Sink = std::function<void(const Piece&)>;

    Client(Host host, Settings settings);

    const Settings& settings() const { return settings_; }
    Host host() const { return host_; }

    /// Each asks once for a path below the endpoint, and throws an Outage if asking again might help.
    /// The token goes only to the endpoint's own scheme, host and port. `head` does not leave them at all.
    Reply head(const std::string& path) const;
    /// Asks for the bytes from `offset` on; a server may send them all instead.
    Reply get(const std::string& path, const Sink& sink, std::uint64_t offset = 0) const;

    /// Calls `attempt` again after an Outage, a few times, with ever longer pauses, or as long as the server asks.
    void retry(const std::function<void()>& attempt) const;

private:
    Reply request(const std::string& path, const Sink* sink, std::uint64_t offset) const;

    Host host_;
    Settings settings_;
    std::shared_ptr<void> curl_;
};

/// Percent-encodes text for a URL's path, except the characters of `kept`.
std::string escape(std::string_view text, std::string_view kept = {});

} // namespace fovea::hub
