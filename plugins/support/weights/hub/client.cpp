#include "weights/hub/client.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <thread>

namespace fovea::hub {
namespace {

constexpr int max_redirects = 10;
constexpr int max_attempts = 4;
constexpr long connect_seconds = 10;
/// The hub counts requests over five minutes.
constexpr std::chrono::seconds longest_wait(330);

/// scheme://host:port; empty if `url` is no URL.
std::string origin_of(const std::string& url) {
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
    if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return {};
    const auto part = [&](CURLUPart which) {
        char* text = nullptr;
        curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
        const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
        return std::string(text != nullptr ? text : "");
    };
    return fmt::format("{}://{}:{}", part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT));
}

template <class T> T info(CURL* curl, CURLINFO which) {
    T value{};
    curl_easy_getinfo(curl, which, &value);
    return value;
}

/// Without an ETag's quotes and its mark of weakness.
std::string header(CURL* curl, const char* name) {
    curl_header* found = nullptr;
    if (curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &found) != CURLHE_OK) return {};
    std::string value = found->value;
    std::erase(value, '"');
    return value.starts_with("W/") ? value.substr(2) : value;
}

void pause_for(Host host, std::chrono::milliseconds length) {
    const auto end = std::chrono::steady_clock::now() + length;
    while (std::chrono::steady_clock::now() < end) {
        host.throw_if_cancelled();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

/// One request and its reply, with no redirect followed.
struct Transfer {
    CURL* curl;
    Host host;
    const Client::Sink* sink;
    std::uint64_t offset;
    std::uint64_t received = 0;
    std::exception_ptr thrown = nullptr;

    static std::size_t write(const char* bytes, std::size_t /*one*/, std::size_t count, void* argument) noexcept {
        auto& self = *static_cast<Transfer*>(argument);
        const long status = info<long>(self.curl, CURLINFO_RESPONSE_CODE);
        if (status / 100 != 2) return count;
        const std::uint64_t start = status == 206 ? self.offset : 0;
        const auto length = info<curl_off_t>(self.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
        try {
            (*self.sink)({{bytes, count}, start + self.received, length < 0 ? 0 : start + length});
        } catch (...) {
            self.thrown = std::current_exception();
            return 0;
        }
        self.received += count;
        return count;
    }

    static int poll(void* argument, curl_off_t, curl_off_t, curl_off_t, curl_off_t) noexcept {
        return static_cast<Transfer*>(argument)->host.cancelled() ? 1 : 0;
    }

    CURLcode perform(const std::string& url, const Settings& settings, bool with_token) {
        curl_easy_reset(curl);
        curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
        curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
        curl_easy_setopt(curl, CURLOPT_USERAGENT, "fovea");
        curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
        curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, settings.patience);
        curl_easy_setopt(curl, CURLOPT_NOBODY, sink == nullptr ? 1L : 0L);
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, write);
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, this);
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
        curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, poll);
        curl_easy_setopt(curl, CURLOPT_XFERINFODATA, this);
        if (offset > 0) curl_easy_setopt(curl, CURLOPT_RANGE, fmt::format("{}-", offset).c_str());
        if (!settings.certificates.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, settings.certificates.c_str());
        if (with_token && !settings.token.empty()) {
            curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
            curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, settings.token.c_str());
        }
        const CURLcode code = curl_easy_perform(curl);
        if (thrown) std::rethrow_exception(thrown);
        host.throw_if_cancelled();
        return code;
    }
};

} // namespace

Client::Client(Host host, Settings settings)
    : host_(host), settings_(std::move(settings)), curl_(curl_easy_init(), curl_easy_cleanup) {
    if (!curl_) throw Error("libcurl cannot start");
    if (!origin_of(settings_.endpoint).starts_with("http"))
        throw InputError("HF_ENDPOINT is not a web address\nit starts with https:// or http://");
}

Reply Client::head(const std::string& path) const {
    return request(path, nullptr, 0);
}

Reply Client::get(const std::string& path, const Sink& sink, std::uint64_t offset) const {
    return request(path, &sink, offset);
}

Reply Client::request(const std::string& path, const Sink* sink, std::uint64_t offset) const {
    CURL* curl = curl_.get();
    const std::string home = origin_of(settings_.endpoint);
    std::string url = settings_.endpoint + path;
    std::string linked;
    Reply reply;
    for (int redirects = 0; redirects <= max_redirects; ++redirects) {
        // Messages name only the origin, since the rest of a redirect's URL holds a signature.
        const std::string origin = origin_of(url);
        const CURLcode code = Transfer{curl, host_, sink, offset}.perform(url, settings_, origin == home);
        if (code != CURLE_OK) throw Outage(fmt::format("cannot reach {}: {}", origin, curl_easy_strerror(code)));
        reply.status = info<long>(curl, CURLINFO_RESPONSE_CODE);
        if (reply.status >= 500 || reply.status == 429 || reply.status == 408)
            throw Outage(fmt::format("cannot reach {}: it answers with status {}", origin, reply.status),
                         std::chrono::seconds(info<curl_off_t>(curl, CURLINFO_RETRY_AFTER)));
        if (origin == home) {
            if (linked.empty()) linked = header(curl, "X-Linked-ETag");
            if (reply.commit.empty()) reply.commit = header(curl, "X-Repo-Commit");
            reply.hash = linked.empty() ? header(curl, "ETag") : linked;
        }
        const char* next = info<char*>(curl, CURLINFO_REDIRECT_URL);
        if (next == nullptr) return reply;
        url = next;
        if (sink == nullptr && origin_of(url) != home) return {200, reply.hash, reply.commit};
    }
    throw Error(fmt::format("{} redirects without end", home));
}

void Client::retry(const std::function<void()>& attempt) const {
    std::chrono::milliseconds pause(500);
    for (int attempts = 1; attempts < max_attempts; ++attempts, pause *= 2) {
        try {
            attempt();
            return;
        } catch (const Outage& outage) {
            const auto seconds = outage.wait().count();
            if (outage.wait() > longest_wait)
                throw Outage(fmt::format("{}, and asks to wait {} s, which is over Fovea's limit of {} s\n"
                                         "run again after that; with HF_TOKEN set, the hub allows more requests",
                                         outage.what(), seconds, longest_wait.count()));
            host_.note(fmt::format("{}; trying again{}", outage.what(),
                                   seconds > 0 ? fmt::format(" in {} s, as it asks", seconds) : ""));
            pause_for(host_, std::max<std::chrono::milliseconds>(pause, outage.wait()));
        }
    }
    attempt();
}

std::string escape(std::string_view text, std::string_view kept) {
    std::string escaped;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = std::isalnum(byte) != 0 || letter == '-' || letter == '.' || letter == '_';
        if (plain || kept.find(letter) != std::string_view::npos) escaped += letter;
        else escaped += fmt::format("%{:02X}", byte);
    }
    return escaped;
}

} // namespace fovea::hub
