// A config with one override, which is the input's first line.
#include "fuzz.hpp"
#include "kernel/core/config/overrides.hpp"
#include "kernel/core/config/toml.hpp"

void parse(std::string_view bytes) {
    using namespace fovea::kernel;
    const std::size_t end = std::min(bytes.find('\n'), bytes.size());
    Node config = read_toml(as_file(bytes.substr(end)));
    apply_override(config, std::string(bytes.substr(0, end)));
    write_toml(config.plain());
}
