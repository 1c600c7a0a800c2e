// GANomaly (Akcay, Atapour-Abarghouei and Breckon, 2018): an encoder, a decoder, a second encoder and a discriminator
// in the style of DCGAN. The original halves a power of two down to 4 x 4; this one stops at the first odd side, and
// its last convolution covers whatever is left.
#pragma once

#include "torch/networks/parameters.hpp"

#include <fovea/image.hpp>

namespace fovea::ganomaly {

struct Architecture {
    /// Throws an InputError if `size` cannot be halved often enough.
    Architecture(Extent size, int width, int latent, bool variational);

    /// After `level` halvings.
    std::int64_t channels(int level) const { return level == 0 ? 3 : std::int64_t{width} << std::min(level - 1, 4); }
    std::map<std::string, weights::Shape> shapes() const;

    int width;
    int latent;
    bool variational; ///< the first encoder also gives the logarithm of each latent's variance
    int halvings = 0;
    Extent core; ///< what the halvings leave
};

/// New weights, drawn as DCGAN draws them.
networks::Parameters initialise(const Architecture& architecture, std::uint64_t seed, c10::Device device);

/// Images are in -1..1 with their channels last. Batch norm uses the batch only while `training`.
class Network {
public:
    struct Code {
        at::Tensor mean;
        at::Tensor log_variance; ///< undefined unless the encoder is variational
    };
    struct Opinion {
        at::Tensor features;
        at::Tensor logit; ///< that the image is real
    };

    Network(const Architecture& architecture, networks::Parameters tensors);

    const Architecture& architecture() const { return architecture_; }
    const networks::Parameters& tensors() const { return tensors_; }
    /// The tensors that a solver moves: the discriminator's, or all the others.
    networks::Parameters weights(bool of_discriminator) const;

    Code encode(const at::Tensor& images, bool training) const;
    at::Tensor decode(const at::Tensor& latents, bool training) const;
    at::Tensor encode_again(const at::Tensor& images, bool training) const;
    Opinion discriminate(const at::Tensor& images) const;

private:
    at::Tensor descend(const std::string& part, at::Tensor x, bool training) const;
    at::Tensor project(const std::string& part, const at::Tensor& core) const;
    at::Tensor normalise(const std::string& name, const at::Tensor& x, bool training) const;

    Architecture architecture_;
    networks::Parameters tensors_;
};

} // namespace fovea::ganomaly
