// What every suite needs: scratch files, and a host that loads the built plugins into the test's process.
#pragma once

#include <fovea/host.hpp>

#include <doctest/doctest.h>

#include <filesystem>
#include <ostream>

namespace harness {

using std::filesystem::path;

/// A file of the source tree, and one of the build tree.
path source_path(const std::string& name);
path build_path(const std::string& name);

std::string read(const path& file);
fovea::Value read_json(const path& file);

/// A folder that lasts as long as the object.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const path& folder() const { return folder_; }
    path operator/(const std::string& name) const { return folder_ / name; }
    /// Makes the folders above the file too, and returns its path.
    path write(const std::string& name, std::string_view bytes) const;

private:
    path folder_;
};

fovea::Host host();
/// What plugins have logged through `host()` so far.
std::string log();

/// A value written as in TOML: `toml(R"({type = "geometric", strength = 0.1})")`.
fovea::Value toml(const std::string& text);

/// For `CHECK(text == contains("part"))`, which shows the text when it fails.
inline doctest::Contains contains(const std::string& part) {
    return doctest::Contains(part.c_str());
}

/// The message of the InputError that `body` throws; empty if it throws none.
doctest::String refusal(const std::function<void()>& body);

} // namespace harness

namespace fovea {
std::ostream& operator<<(std::ostream& stream, const Value& value);
}
