// The files are put together by hand from DICOM PS3.5, so that DCMTK is not compared with itself.
#pragma once

#include "samples.hpp"

#include <map>

namespace samples {

struct Dicom {
    std::string pixels = interleaved(colour);
    std::string colours = "RGB";
    std::string syntax = "1.2.840.10008.1.2.1";
    int planar = 0;
    int bits = 8;
    std::string frames = "1";
    int rows = height;
    int columns = width;
    std::map<std::uint32_t, std::string> fields = {}; ///< more text, by its tag

    bool big_endian() const { return syntax == "1.2.840.10008.1.2.2"; }
    bool implicit() const { return syntax == "1.2.840.10008.1.2"; }
    bool encapsulated() const { return syntax.size() > 19 || syntax.ends_with('5'); }

    std::string head(std::uint32_t tag, const std::string& type, std::uint32_t length) const {
        const bool meta = tag / 0x10000 == 2;
        const auto field = [&](std::uint32_t value, int size) { return integer(value, size, big_endian() && !meta); };
        const std::string name = field(tag / 0x10000, 2) + field(tag % 0x10000, 2);
        if (type.empty() || (implicit() && !meta)) return name + field(length, 4);
        return name + type + (type[0] == 'O' ? field(0, 2) + field(length, 4) : field(length, 2));
    }

    std::string element(std::uint32_t tag, const std::string& type, std::string value) const {
        if (value.size() % 2 == 1) value += type == "CS" || type == "IS" ? ' ' : '\0';
        return head(tag, type, value.size()) + value;
    }

    /// The further fields of one group, which must follow the others.
    std::string group(std::uint32_t number, const std::string& type) const {
        std::string elements;
        for (const auto& [tag, value] : fields)
            if (tag / 0x10000 == number) elements += element(tag, type, value);
        return elements;
    }

    std::string bytes() const {
        const auto number = [&](std::uint32_t tag, int value) {
            return element(tag, "US", integer(value, 2, big_endian()));
        };
        const auto item = [&](const std::string& value) { return element(0xfffee000, "", value); };
        const std::string meta = element(0x00020010, "UI", syntax);
        const std::string data =
            encapsulated() ? head(0x7fe00010, "OB", 0xffffffff) + item("") + item(pixels) + element(0xfffee0dd, "", "")
                           : element(0x7fe00010, bits > 8 ? "OW" : "OB", pixels);
        return std::string(128, '\0') + "DICM" + element(0x00020000, "UL", integer(meta.size(), 4)) + meta +
               group(0x08, "CS") + element(0x00100010, "PN", "Doe^Jane") + group(0x10, "LO") + group(0x20, "UI") +
               number(0x00280002, colours.starts_with("MONO") ? 1 : 3) + element(0x00280004, "CS", colours) +
               number(0x00280006, planar) + element(0x00280008, "IS", frames) + number(0x00280010, rows) +
               number(0x00280011, columns) + number(0x00280100, bits > 8 ? 16 : 8) + number(0x00280101, bits) +
               number(0x00280102, bits - 1) + number(0x00280103, 0) + group(0x28, "CS") + data;
    }
};

} // namespace samples
