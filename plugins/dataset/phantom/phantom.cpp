#include "eye.hpp"

#include <fovea/dataset.hpp>

#include <fmt/format.h>

namespace fovea::phantom {

/// Synthetic eyes for tests and tutorials. Neighbours in the list are the two eyes of a patient, and a longer list
/// starts with the same eyes.
struct Phantom {
    struct Options : PatientOptions {
        int count = 40;
        int size = 224;
        std::int64_t seed = 0;
        double diseased = 0.5;
    };

    static void declare(Params<Options>& params) {
        params.about("Synthetic eyes, labelled normal or dr, with patients, sources and lesion masks");
        params.add("count", &Options::count, "Number of eyes").range(1, 10'000'000);
        params.add("size", &Options::size, "Height and width in pixels").range(8, 4096);
        params.add("seed", &Options::seed, "Another seed gives other patients").min(0);
        params.add("diseased", &Options::diseased, "Share of the patients who have lesions, in both eyes")
            .range(0.0, 1.0);
        PatientOptions::declare_patient_keys(params);
    }

    std::vector<Item> list() const {
        std::vector<Item> items;
        items.reserve(options.count);
        for (std::size_t index = 0; std::cmp_less(index, options.count); ++index) {
            const char* label = is_diseased(index) ? "dr" : "normal";
            items.push_back({.name = fmt::format("{}/{:04}.png", label, index),
                             .label = label,
                             .group = patient(index),
                             .source = camera(index).name});
        }
        return items;
    }

    Extent extent(std::size_t /*index*/) const { return {options.size, options.size}; }
    void image(std::size_t index, Image out) const { eye(index).draw(out); }
    void mask(std::size_t index, std::span<float> out) const { eye(index).draw_mask(options.size, out); }

    Options options;

private:
    struct Camera {
        const char* name;
        Colour gain;
    };

    /// The healthy and the diseased each take the cameras in turn, so that colour says nothing about the label.
    Camera camera(std::size_t index) const {
        constexpr std::array<Camera, 3> cameras{
            {{"clinic-a", {1, 1, 1}}, {"clinic-b", {1.04F, 0.95F, 0.85F}}, {"clinic-c", {0.94F, 1.02F, 1.15F}}}};
        const std::size_t diseased = diseased_among(index / 2);
        return cameras.at((is_diseased(index) ? diseased : index / 2 - diseased) % cameras.size());
    }

    std::size_t diseased_among(std::size_t patients) const {
        return static_cast<std::size_t>(std::floor(static_cast<double>(patients) * options.diseased + 1e-6));
    }

    bool is_diseased(std::size_t index) const { return diseased_among(index / 2 + 1) > diseased_among(index / 2); }
    std::string patient(std::size_t index) const { return fmt::format("patient-{}-{:04}", options.seed, index / 2); }

    Eye eye(std::size_t index) const {
        return Eye({seed_for(options.seed, patient(index)), index % 2 == 1, is_diseased(index), camera(index).gain});
    }
};

} // namespace fovea::phantom

FOVEA_DATASET(fovea::phantom::Phantom, "phantom")
