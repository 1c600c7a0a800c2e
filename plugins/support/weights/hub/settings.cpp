#include "weights/hub/settings.hpp"

#include "io/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace fovea::hub {
namespace fs = std::filesystem;
namespace {

/// Without surrounding white space, which a token read from a file tends to have. Empty counts as unset.
std::string variable(const char* name, const std::string& fallback = {}) {
    const char* value = std::getenv(name);
    const std::string text = value != nullptr ? value : "";
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first == std::string::npos ? fallback : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

fs::path folder(const char* name, const fs::path& fallback) {
    const std::string path = variable(name, fallback);
    return path.starts_with("~/") ? variable("HOME") + path.substr(1) : path;
}

bool is_true(std::string text) {
    text = files::lower_case(text);
    return text == "1" || text == "on" || text == "yes" || text == "true";
}

/// From the environment, or else the one that `hf auth login` saved.
std::string find_token(const fs::path& home) {
    std::string token = variable("HF_TOKEN", variable("HUGGING_FACE_HUB_TOKEN"));
    if (token.empty() && !is_true(variable("HF_HUB_DISABLE_IMPLICIT_TOKEN")))
        std::ifstream(folder("HF_TOKEN_PATH", home / "token")) >> token;
    return token;
}

} // namespace

Settings Settings::from_environment() {
    const fs::path home = folder("HF_HOME", folder("XDG_CACHE_HOME", "~/.cache") / "huggingface");
    Settings settings{.endpoint = variable("HF_ENDPOINT", "https://huggingface.co"),
                      .token = find_token(home),
                      .cache = folder("HF_HUB_CACHE", folder("HUGGINGFACE_HUB_CACHE", home / "hub")),
                      .offline = is_true(variable("HF_HUB_OFFLINE", variable("TRANSFORMERS_OFFLINE"))),
                      .certificates = variable("CURL_CA_BUNDLE", variable("SSL_CERT_FILE")),
                      .patience = std::max(30L, std::strtol(variable("HF_HUB_DOWNLOAD_TIMEOUT").c_str(), nullptr, 10))};
    while (settings.endpoint.ends_with('/')) settings.endpoint.pop_back();
    return settings;
}

} // namespace fovea::hub
