// A dataset plugin has, besides what plugin.hpp asks for, `std::vector<fovea::Item> list() const`.
// If its images are not files, it adds:
//
//   fovea::Extent extent(std::size_t index) const;
//   void image(std::size_t index, fovea::Image out) const;
//   void mask(std::size_t index, std::span<float> out) const;     optional
//
// An item may also have `strata`, a table of text: the groups that figures are given for, by their column.
#pragma once

#include <fovea/abi/dataset.h>
#include <fovea/image.hpp>
#include <fovea/plugin.hpp>

namespace fovea {

/// One image of a dataset; see `fovea_dataset`. What is not known is empty.
struct Item {
    std::string name;
    std::string path = {};
    std::string label = {};
    std::string group = {};
    std::string source = {};
    std::string mask = {};
    std::string skipped = {};
    std::map<std::string, std::string> strata = {}; ///< by column, such as {"sex", "female"}

    Value to_value() const {
        const auto known = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
        return Value::table({{"name", name},
                             {"path", known(path)},
                             {"label", known(label)},
                             {"group", known(group)},
                             {"source", known(source)},
                             {"mask", known(mask)},
                             {"skipped", known(skipped)},
                             {"strata", strata.empty() ? Value() : Value(strata)}});
    }

    static Item from_value(const Value& value) {
        const auto text = [&](const char* key) { return value[key].value_or(""); };
        return {value["name"].text(), text("path"), text("label"),   text("group"),
                text("source"),       text("mask"), text("skipped"), value["strata"].as<decltype(strata)>()};
    }
};

/// The keys of a dataset that can know its patients. Its Options derive from this, its `declare` calls
/// `declare_patient_keys`, and its user applies them.
struct PatientOptions {
    std::string sample_by;

    template <class Options> static void declare_patient_keys(Params<Options>& params) {
        params
            .add("sample_by", &PatientOptions::sample_by,
                 "What `sample` counts and draws; if not given, whole patients until it has so many images")
            .choices({"image", "patient"});
    }
};

/// The same for a dataset whose images are files.
struct ImageFileOptions {
    bool exif = true;

    template <class Options> static void declare_image_file_keys(Params<Options>& params) {
        params.add("exif", &ImageFileOptions::exif,
                   "Turn each image as its EXIF orientation says, as OpenCV does; Pillow and torchvision do not");
    }
};

/// A dataset, as its user sees it.
class Dataset : public Instance {
public:
    Dataset(Host host, const Value& table) : Instance(host, "dataset", table) {}

    std::vector<Item> list() const {
        std::vector<Item> items;
        detail::Answer answer([&](const Value& item) { items.push_back(item.as<Item>()); });
        answer.take(need<fovea_dataset>(FOVEA_DATASET_ID, "list")->list(self(), answer.reply()), plugin());
        return items;
    }

    /// The pixels of an item without a path. Many threads may call this at once.
    Picture image(std::size_t index) const {
        Picture picture(extent(index));
        call(pixels()->image, index, detail::Tensor(picture.view()).get());
        return picture;
    }

    /// The lesion mask of an item without a path, row by row; empty if the dataset has none.
    std::vector<float> mask(std::size_t index) const {
        if (pixels()->mask == nullptr) return {};
        const Extent size = extent(index);
        std::vector<float> mask(size.area());
        call(pixels()->mask, index, detail::Tensor(mask.data(), {size.height, size.width}).get());
        return mask;
    }

private:
    const fovea_pixels* pixels() const { return need<fovea_pixels>(FOVEA_PIXELS_ID, "pixels and no path"); }

    Extent extent(std::size_t index) const {
        Extent extent;
        call(pixels()->extent, index, &extent.height, &extent.width);
        if (extent.height < 1 || extent.width < 1) throw Error(title() + " gives an image without pixels");
        return extent;
    }
};

namespace detail {

template <class Plugin> struct DatasetExport {
    static fovea_status list(void* self, const fovea_reply* reply) {
        return guard(reply, [&] {
            for (const Item& item : self_as<Plugin>(self).list()) send(reply, item);
        });
    }

    static fovea_status extent(void* self, std::size_t index, std::int32_t* height, std::int32_t* width,
                               const fovea_reply* reply) {
        return guard(reply, [&] {
            const Extent extent = self_as<const Plugin>(self).extent(index);
            *height = extent.height;
            *width = extent.width;
        });
    }

    static fovea_status image(void* self, std::size_t index, const fovea_tensor* out, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<const Plugin>(self).image(index, image_of(out)); });
    }

    static fovea_status mask(void* self, std::size_t index, const fovea_tensor* out, const fovea_reply* reply) {
        return guard(reply, [&] { self_as<const Plugin>(self).mask(index, values_of(out)); });
    }

    static constexpr fovea_pixels pixels() {
        fovea_pixels table{sizeof(fovea_pixels), extent, image, nullptr};
        if constexpr (requires { &Plugin::mask; }) table.mask = mask;
        return table;
    }

    static const void* functions(void* /*self*/, const char* id) {
        if constexpr (requires { &Plugin::image; }) {
            static constexpr fovea_pixels table = pixels();
            if (std::string_view(id) == FOVEA_PIXELS_ID) return &table;
        }
        static constexpr fovea_dataset table{sizeof(fovea_dataset), list};
        return std::string_view(id) == FOVEA_DATASET_ID ? &table : nullptr;
    }
};

} // namespace detail
} // namespace fovea

#define FOVEA_DATASET(Class, name)                                                                                     \
    FOVEA_PLUGIN(Class, ::fovea::detail::DatasetExport<Class>::functions, "dataset", name)
