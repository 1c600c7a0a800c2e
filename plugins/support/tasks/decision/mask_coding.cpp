#include "tasks/decision/mask_coding.hpp"

#include "imaging/encode.hpp"
#include "tasks/decision/labels.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

namespace fovea::decision {
namespace {

using Colours = std::vector<std::uint32_t>;

constexpr std::uint32_t grey = 0x010101;
/// More colours than these are soft edges or the noise of a JPEG, and no classes.
constexpr std::size_t most_classes = 8;

std::uint32_t colour_named(const std::string& text) {
    const bool hexadecimal = text.starts_with('#') && text.size() == 7;
    std::uint32_t value = 0;
    const char* end = text.data() + text.size();
    if (text.empty() ||
        std::from_chars(text.data() + (hexadecimal ? 1 : 0), end, value, hexadecimal ? 16 : 10).ptr != end ||
        (!hexadecimal && value > 255))
        throw InputError(fmt::format("decision.mask_values has the value \"{}\"\ngive a grey level from 0 to 255, or a "
                                     "colour such as \"#ff0000\"",
                                     text));
    return hexadecimal ? value : value * grey;
}

std::string names_of_colours(const Colours& colours) {
    Names names;
    for (const std::uint32_t colour : std::span(colours).first(std::min(colours.size(), most_classes)))
        names.push_back(colour % grey == 0 ? std::to_string(colour / grey) : fmt::format("#{:06x}", colour));
    return listed(names) + (colours.size() > most_classes ? ", ..." : "");
}

/// A file of 16 bits that holds only small numbers holds them as they are.
Colours colours_of(ConstImage picture) {
    const float scale = std::ranges::all_of(picture.values(), [](float v) { return v < 0.9F / 255; }) ? 65535 : 255;
    Colours colours(picture.extent().area());
    for (int c = 0; c < ConstImage::channels; ++c)
        std::ranges::transform(colours, picture.plane(c), colours.begin(), [&](std::uint32_t colour, float value) {
            return colour << 8U | static_cast<std::uint32_t>(scale * value + 0.25F);
        });
    return colours;
}

Colours distinct(const Colours& colours) {
    std::set used{colours.front()};
    for (std::size_t i = 1; i < colours.size(); ++i)
        if (colours[i] != colours[i - 1]) used.insert(colours[i]);
    return {used.begin(), used.end()};
}

std::uint32_t brightness_of(std::uint32_t colour) {
    return std::max({colour >> 16U, colour >> 8U & 255U, colour & 255U});
}

/// No structure of the retina fills the frame into its corners.
bool marks_the_background(const imaging::Mask& mask) {
    const std::size_t width = mask.extent.width;
    for (std::size_t k = 0; k < mask.structures(); ++k) {
        const std::span<const float> plane = mask.plane(k);
        if (std::min({plane.front(), plane[width - 1], plane[plane.size() - width], plane.back()}) > 0 &&
            imaging::area_of(plane) > 0.5)
            return true;
    }
    return false;
}

} // namespace

MaskCoding::MaskCoding(const Options& options, const MaskForm& form) : form_(form) {
    std::set<std::size_t> described;
    for (const auto& [name, values] : options.mask_values) {
        const std::size_t channel = pipeline::same_name(name, "background") && !pipeline::find_name(form.channels, name)
                                        ? form.channels.size()
                                        : class_named(form.channels, name, "mask_values");
        const auto structure = static_cast<std::size_t>(std::ranges::find(form.channel_of_structure, channel) -
                                                        form.channel_of_structure.begin());
        for (const std::string& value : values) {
            std::vector<std::size_t>& structures = given_[colour_named(value)];
            if (structure == form.structures.size()) continue;
            structures.push_back(structure);
            described.insert(structure);
        }
    }
    for (std::size_t k = 0; !options.mask_values.empty() && k < form.structures.size(); ++k)
        if (!described.contains(k))
            throw InputError(fmt::format("decision.mask_values has no value for \"{}\"\nadd one, or judge a single "
                                         "structure with decision.select",
                                         form.structures[k]));
}

MaskCoding::Legend MaskCoding::given_legend(const Colours& used, const std::string& file) const {
    Colours others = used;
    std::erase_if(others, [&](Colour colour) { return given_.contains(colour); });
    if (others.size() > 1)
        throw InputError(fmt::format("the mask {} has values that decision.mask_values does not list: {}\nonly one "
                                     "may be left out, as the background; list more as background = [...]",
                                     file, names_of_colours(others)));
    return given_;
}

MaskCoding::Legend MaskCoding::usual_legend(const Colours& used, const std::string& file) const {
    const auto refuse = [&](const std::string& expected) {
        throw InputError(fmt::format("the mask {} has the values {}, but {}\nsay which values belong to each of {}, as "
                                     "in decision.mask_values = {{ \"{}\" = [128, 255] }}",
                                     file, names_of_colours(used), expected, listed(form_.structures),
                                     form_.structures.front()));
    };
    Legend legend;
    if (form_.channels.size() == (form_.softmax ? 2 : 1)) {
        const std::uint32_t half = brightness_of(std::ranges::max(used, {}, brightness_of)) / 2;
        const bool soft = used.size() > most_classes;
        if (used.size() > 2 && !soft) refuse("the model marks one structure");
        for (const Colour colour : used)
            if (brightness_of(colour) > (soft ? half : 0)) legend[colour] = {0};
        return legend;
    }
    if (!form_.softmax) refuse("the model's structures may overlap");
    if (std::ranges::any_of(
            used, [&](Colour colour) { return colour % grey != 0 || colour / grey >= form_.channels.size(); }))
        refuse(fmt::format("the model's {} channels are numbered from 0", form_.channels.size()));
    for (std::size_t k = 0; k < form_.structures.size(); ++k)
        legend[static_cast<Colour>(form_.channel_of_structure[k]) * grey] = {k};
    return legend;
}

imaging::Mask MaskCoding::read(ConstImage picture, const std::string& file) const {
    const Colours colours = colours_of(picture);
    const Colours used = distinct(colours);
    Legend legend = given_.empty() ? usual_legend(used, file) : given_legend(used, file);
    imaging::Mask mask(picture.extent(), form_.structures.size());
    std::ranges::fill(mask.values, -1.0F);
    const std::vector<std::size_t>* structures = nullptr;
    for (std::size_t i = 0; i < colours.size(); ++i) {
        if (i == 0 || colours[i] != colours[i - 1]) structures = &legend[colours[i]];
        for (const std::size_t k : *structures) mask.plane(k)[i] = 1;
    }
    if (given_.empty() && marks_the_background(mask))
        throw InputError(fmt::format("the mask {} marks most of the frame and its corners, so it seems to be dark on "
                                     "light\nsay which of its values ({}) is the structure, as in "
                                     "decision.mask_values = {{ \"{}\" = [0] }}",
                                     file, names_of_colours(used), form_.structures.front()));
    return mask;
}

std::map<std::string, std::string> MaskCoding::write(const imaging::Mask& mask) const {
    const bool alone = mask.structures() == 1;
    const bool numbered = form_.softmax && !alone;
    std::uint8_t background = 0;
    while (numbered && std::ranges::count(form_.channel_of_structure, background) > 0) ++background;
    std::map<std::string, std::vector<std::uint8_t>> pictures;
    for (std::size_t k = 0; k < mask.structures(); ++k) {
        std::string name = alone || numbered ? "" : '_' + form_.structures[k];
        std::ranges::replace(name, '/', '-');
        auto& levels = pictures.try_emplace(name + ".png", mask.extent.area(), background).first->second;
        const auto level = static_cast<std::uint8_t>(numbered ? form_.channel_of_structure[k] : 255);
        std::ranges::transform(levels, mask.plane(k), levels.begin(),
                               [&](std::uint8_t before, float value) { return value > 0 ? level : before; });
    }
    std::map<std::string, std::string> files;
    for (const auto& [name, levels] : pictures) files[name] = imaging::encode_grey_png(levels, mask.extent);
    return files;
}

} // namespace fovea::decision
