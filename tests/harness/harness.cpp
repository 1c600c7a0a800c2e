#include "tests/harness/harness.hpp"

#include "kernel/core/config/toml.hpp"
#include "kernel/core/host/services.hpp"
#include "kernel/core/io/files.hpp"
#include "kernel/core/io/json.hpp"
#include "kernel/tools/console.hpp"
#include "kernel/tools/process.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace harness {
namespace kernel = fovea::kernel;
namespace {

struct World {
    std::ostringstream log;
    kernel::Console console{log, false, false};
    kernel::Catalogue catalogue{{build_path("tests/lib"), build_path("lib/fovea/plugins")}};
    kernel::Services services{catalogue, console, 2};

    World() { kernel::tune_process(); }
};

World& world() {
    static World world;
    return world;
}

} // namespace

path source_path(const std::string& name) {
    return path(FOVEA_SOURCE_DIR) / name;
}

path build_path(const std::string& name) {
    return path(FOVEA_BINARY_DIR) / name;
}

std::string read(const path& file) {
    return kernel::read_file(file);
}

fovea::Value read_json(const path& file) {
    return kernel::parse_json(read(file), file.string());
}

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "fovea-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw fovea::Error("cannot make a scratch folder");
    folder_ = std::filesystem::canonical(name);
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

path Scratch::write(const std::string& name, std::string_view bytes) const {
    const path file = folder_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

fovea::Host host() {
    return world().services.host();
}

std::string log() {
    return world().log.str();
}

fovea::Value toml(const std::string& text) {
    const std::optional<kernel::Node> node = kernel::parse_toml_value(text, {});
    if (!node) throw fovea::Error("not a TOML value: " + text);
    return node->plain();
}

doctest::String refusal(const std::function<void()>& body) {
    try {
        body();
    } catch (const fovea::InputError& error) {
        return error.what();
    }
    return "";
}

} // namespace harness

std::ostream& fovea::operator<<(std::ostream& stream, const Value& value) {
    return stream << kernel::write_json(value);
}
