#include "imaging/maps/baseline.hpp"
#include "imaging/maps/patches.hpp"
#include "imaging/maps/variations.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea {
namespace {

bool differ_within(const maps::Patch& patch, ConstImage image, ConstImage other) {
    bool differ = false;
    for (int c = 0; c < 3; ++c)
        patch.each(image.width, [&](std::size_t i) { differ = differ || image.plane(c)[i] != other.plane(c)[i]; });
    return differ;
}

/// Occlusion (Zeiler and Fergus, 2014): how far the output falls when a patch is covered. Where patches overlap, a
/// pixel has the mean of theirs.
class Occlusion {
public:
    struct Options {
        int patch = 16;
        std::optional<int> stride;
        Value baseline = "black";
        int batch_size = 32;
    };

    static void declare(Params<Options>& params) {
        params.about("How far the output falls when each patch is covered. It explains any model");
        params.add("patch", &Options::patch, "Side of a patch, in pixels of the model's input").range(1, 8192);
        params.add("stride", &Options::stride, "From one patch to the next; `patch` if not given").range(1, 8192);
        params.add("baseline", &Options::baseline, maps::Baseline::help);
        params.add("batch_size", &Options::batch_size, "Covered images that the model sees at once").range(1, 4096);
    }

    Occlusion(Options options, Host host) : options_(std::move(options)), host_(host) {
        if (options_.stride > options_.patch)
            throw InputError(
                fmt::format("a stride of {} leaves gaps between patches of {}\nlower `stride`, or leave it out",
                            *options_.stride, options_.patch));
    }

    MapInfo attach(const Model& model) {
        const Extent size = model.info().size;
        if (options_.patch >= std::max(size.height, size.width))
            throw InputError(fmt::format("explainer \"occlusion\" would cover all of the model's {}x{} input with one "
                                         "patch of {}\ngive it a smaller `patch`",
                                         size.width, size.height, options_.patch));
        model_ = model;
        baseline_.emplace(options_.baseline, model.info());
        patches_ = maps::patches_of(size, options_.patch, options_.stride.value_or(options_.patch));
        return {fmt::format("fall of the output when a patch of {0}x{0} pixels is replaced by {1}", options_.patch,
                            baseline_->words())};
    }

    void explain(const Question& question, std::span<float> map) const {
        const ConstImage image = question.image;
        const Picture baseline = baseline_->of(image);
        // Black on the black around the eye changes nothing, and needs no pass.
        std::vector<maps::Patch> changing;
        std::vector<int> covers(map.size());
        for (const maps::Patch& patch : patches_) {
            patch.each(image.width, [&](std::size_t i) { ++covers[i]; });
            if (differ_within(patch, image, baseline)) changing.push_back(patch);
        }

        const double whole = maps::responses(*model_, question.batch(), question).front();
        std::ranges::fill(map, 0.0F);
        const auto draw = [&](std::size_t index, Image out) {
            std::ranges::copy(image.values(), out.data);
            changing[index].copy(baseline, out);
        };
        const auto use = [&](std::size_t index, ConstBatch batch) {
            for (const double covered : maps::responses(*model_, batch, question))
                changing[index++].each(
                    image.width, [&](std::size_t i) { map[i] += static_cast<float>((whole - covered) / covers[i]); });
        };
        maps::in_batches(host_, image.extent(), changing.size(), options_.batch_size, draw, use);
    }

private:
    Options options_;
    Host host_;
    std::optional<Model> model_;
    std::optional<maps::Baseline> baseline_;
    std::vector<maps::Patch> patches_;
};

} // namespace
} // namespace fovea

FOVEA_EXPLAINER(fovea::Occlusion, "occlusion")
