#pragma once

#include "tests/harness/harness.hpp"

#include <fovea/dataset.hpp>

using Lines = std::vector<std::string>;

/// A scratch folder of empty files, and what datasets make of it.
struct Listing {
    void touch(const Lines& names) const {
        for (const std::string& name : names) scratch.write(name, "");
    }

    /// `keys` are in TOML, and `@` stands for the folder.
    fovea::Dataset open(std::string keys) const {
        for (std::size_t at = 0; (at = keys.find("'@", at)) != std::string::npos;)
            keys.replace(++at, 1, scratch.folder());
        return {harness::host(), harness::toml('{' + keys + '}')};
    }

    /// A line for each item: `name:label:group:source`, as far as these are known, and `!` if it is skipped.
    std::string list(const std::string& keys) const {
        std::string lines;
        for (const fovea::Item& item : open(keys).list()) {
            std::string line = item.name + ':' + item.label + ':' + item.group + ':' + item.source;
            line.erase(line.find_last_not_of(':') + 1);
            lines += (lines.empty() ? "" : " | ") + line + (item.skipped.empty() ? "" : "!");
        }
        return lines;
    }

    doctest::String refusal(const std::string& keys) const {
        return harness::refusal([&] { open(keys).list(); });
    }

    harness::Scratch scratch;
};
