// A decoder plugin has, besides what plugin.hpp asks for (see abi/decoder.h for the contract):
//
//   fovea::Raster decode(std::string_view bytes) const;
//
// and its `declare` calls `params.files` and `params.signature`. If its files name their patient, it adds:
//
//   fovea::FileHeader header(const std::string& file) const;
#pragma once

#include <fovea/abi/decoder.h>
#include <fovea/image.hpp>
#include <fovea/plugin.hpp>

namespace fovea {

/// An image as its file stores it: RGB, pixel by pixel, in one of the two vectors.
struct Raster {
    /// Black, with 8 or 16 bits a sample.
    Raster(std::int64_t height, std::int64_t width, int bits)
        : extent{static_cast<int>(height), static_cast<int>(width)} {
        check_size(height, width);
        if (bits > 8) words.resize(3 * extent.area());
        else bytes.resize(3 * extent.area());
    }

    /// Refuses an image by the size in its header, before memory is taken for it.
    static void check_size(std::int64_t height, std::int64_t width) {
        if (height < 1 || width < 1) throw InputError("its header gives it no pixels\nexport the image again");
        if (static_cast<double>(height) * static_cast<double>(width) > 200e6)
            throw InputError(std::to_string(width) + 'x' + std::to_string(height) +
                             " is over the limit of 200 megapixels\nsave a smaller copy");
    }

    /// Sets a sample to `value` out of `white`.
    void set(std::size_t index, std::uint64_t value, std::uint64_t white) {
        if (words.empty()) bytes[index] = static_cast<std::uint8_t>((value * 0xff + white / 2) / white);
        else words[index] = static_cast<std::uint16_t>((value * 0xffff + white / 2) / white);
    }

    Extent extent;
    std::vector<std::uint8_t> bytes;
    std::vector<std::uint16_t> words;
    int orientation = 1; ///< as in EXIF
    std::vector<std::string> warnings;
};

/// What a file says beside its pixels; see `fovea_header`. What is not known is empty.
struct FileHeader {
    std::string patient = {};
    std::string study = {};
    std::string burnt_in_text = {};

    Value to_value() const {
        return Value::table({{"patient", patient}, {"study", study}, {"burnt_in_text", burnt_in_text}});
    }

    static FileHeader from_value(const Value& value) {
        return {value["patient"].value_or(""), value["study"].value_or(""), value["burnt_in_text"].value_or("")};
    }
};

/// A decoder, as its user sees it.
class Decoder : public Instance {
public:
    Decoder(Host host, const Value& table)
        : Instance(host, "decoder", table), functions_(need<fovea_decoder>(FOVEA_DECODER_ID, "decoder")) {}

    /// Lends the pixels to `use`, and returns the warnings. Many threads may call this at once.
    std::vector<std::string> decode(std::string_view bytes, const std::function<void(const fovea_raster&)>& use) const {
        struct Taker {
            const std::function<void(const fovea_raster&)>* use;
            bool called = false;
            std::exception_ptr thrown = {};
        } taker{&use};
        const auto take = [](void* argument, const fovea_raster* raster) noexcept {
            auto& state = *static_cast<Taker*>(argument);
            if (raster->height < 1 || raster->width < 1 || (raster->bits != 8 && raster->bits != 16)) return;
            state.called = true;
            try {
                (*state.use)(*raster);
            } catch (...) {
                state.thrown = std::current_exception();
            }
        };
        const Value warnings = call(functions_->decode, bytes.data(), bytes.size(), +take, &taker);
        if (taker.thrown) std::rethrow_exception(taker.thrown);
        if (!taker.called) throw Error(title() + " gave no pixels of 8 or 16 bits");
        return warnings.as<std::vector<std::string>>();
    }

    /// Empty if the decoder reads no headers. Many threads may call this at once.
    FileHeader header(const std::string& file) const {
        const auto* headers = find<fovea_header>(FOVEA_HEADER_ID);
        return headers == nullptr ? FileHeader() : FileHeader::from_value(call(headers->read, file.c_str()));
    }

private:
    const fovea_decoder* functions_;
};

namespace detail {

template <class Plugin> struct DecoderExport {
    static fovea_status decode(void* self, const void* bytes, std::size_t count,
                               void (*take)(void*, const fovea_raster*), void* argument, const fovea_reply* reply) {
        return guard(reply, [&] {
            const Raster raster = self_as<const Plugin>(self).decode({static_cast<const char*>(bytes), count});
            const auto [height, width] = raster.extent;
            fovea_raster lent{sizeof(fovea_raster), height, width, 8, raster.orientation, raster.bytes.data()};
            if (!raster.words.empty()) {
                lent.bits = 16;
                lent.samples = raster.words.data();
            }
            take(argument, &lent);
            send(reply, raster.warnings);
        });
    }

    static fovea_status header(void* self, const char* file, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, self_as<const Plugin>(self).header(file)); });
    }

    static const void* functions(void* /*self*/, const char* id) {
        if constexpr (requires(const Plugin& plugin, const std::string& file) { FileHeader(plugin.header(file)); }) {
            static constexpr fovea_header table{sizeof(fovea_header), header};
            if (std::string_view(id) == FOVEA_HEADER_ID) return &table;
        }
        static constexpr fovea_decoder table{sizeof(fovea_decoder), decode};
        return std::string_view(id) == FOVEA_DECODER_ID ? &table : nullptr;
    }
};

} // namespace detail
} // namespace fovea

#define FOVEA_DECODER(Class, name)                                                                                     \
    FOVEA_PLUGIN(Class, ::fovea::detail::DecoderExport<Class>::functions, "decoder", name)
