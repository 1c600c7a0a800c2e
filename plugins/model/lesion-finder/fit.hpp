// The arithmetic of the lesion finder. An eye is a matrix, with a row of features for each patch.
#pragma once

#include "regions.hpp"

#include <optional>

namespace fovea::lesion_finder {

/// What training leaves.
struct Fit {
    at::Tensor lesions;    ///< (features + 1, kinds): a linear regression, with its constant last
    at::Tensor centre;     ///< of the healthy patches
    at::Tensor whitening;  ///< (features, features): gives those a covariance of 1
    at::Tensor levels;     ///< (2, 2): the mean, then the deviation, of `evidence` among healthy eyes
    at::Tensor known = {}; ///< see known_disease.hpp; undefined unless it learned from diseased eyes
    at::Tensor usual = {}; ///< (features + 1, 1): a regression of healthy patches' strangeness; a file may lack it
    std::optional<Regions> regions = {}; ///< a finder that was stored in format 1 has none

    /// Throws an InputError unless the file holds one for this many features of a patch, and of a view.
    static Fit read(const weights::StateDict& file, int features, std::optional<int> view_features, bool with_known);
    networks::Parameters tensors() const;

    /// For each patch, about 0 if it is healthy and 1 if it holds a lesion.
    at::Tensor likeness(const at::Tensor& eye) const;
    /// By what share a patch's squared distance from the healthy ones exceeds that of the eye's median patch, if it
    /// does. The median takes out what another camera adds.
    at::Tensor strangeness(const at::Tensor& eye) const;
    /// The likeness, raised by strangeness, which shows what was never drawn, such as a streak of blood.
    /// The optic disc and the fovea are strange in every eye, so only what is beyond the `usual` counts.
    at::Tensor suspicion(const at::Tensor& eye) const;
    /// For each kind of lesion, the likeness of the most suspect patches. In format 1, that for either kind, and the
    /// Mahalanobis distance of the mean patch.
    at::Tensor evidence(const at::Tensor& eye) const;
    /// The mean of the most suspect patches, and then that of all, both whitened.
    at::Tensor summary(const at::Tensor& eye) const;
    /// In standard deviations above the healthy mean; 0 without `known`.
    double likeness_to_known(const at::Tensor& eye) const;
};

/// What a Fit needs of the training eyes. Of most eyes, only the features of their views are kept.
class Sums {
public:
    explicit Sums(int features);

    /// `drawn_on` is the healthy eye with made-up lesions, and `marks` (patches, kinds) says where those are.
    /// `views` has the features of its four views. Unless every eye has them, the fit is of format 1.
    void add(const at::Tensor& healthy, const at::Tensor& drawn_on, const at::Tensor& marks,
             const at::Tensor& views = {});
    void add_diseased(const at::Tensor& eye);
    Fit fit() const;

    std::string checkpoint() const;
    void load(std::string_view checkpoint);

private:
    // Products of the rows with themselves and with their marks, each row followed by a 1.
    at::Tensor healthy_;
    at::Tensor drawn_on_;
    at::Tensor marked_;
    std::vector<at::Tensor> eyes_;     ///< the first few healthy ones, for `levels` and `usual`
    std::vector<at::Tensor> diseased_; ///< the first few
    std::vector<at::Tensor> views_;
};

} // namespace fovea::lesion_finder
