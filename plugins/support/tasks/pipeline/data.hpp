#pragma once

#include "imaging/decoders.hpp"

#include <fovea/dataset.hpp>

namespace fovea::pipeline {

/// A photograph reduced for perturbations that act at the camera, and its fits as it stands; see stages.hpp.
struct WorkingCopy {
    Picture photograph = {};
    Picture for_model = {};
    Picture for_check = {};
    imaging::Placement placement = {}; ///< in `for_model`, if the fits are `traced`
    bool cropped_by_content = false;   ///< so a fault can change that
};

/// An image as read, or why it could not be.
struct Loaded {
    std::size_t index = 0;
    Picture picture = {};
    Extent original = {};
    std::string hash = {}; ///< of the file, or of the pixels that a dataset supplied
    std::vector<std::string> warnings = {};
    std::string skipped = {};
    std::vector<Picture> further = {}; ///< one for each further fit
    Picture for_check = {};            ///< fitted to the quality check
    WorkingCopy working = {};
    imaging::Placement placement = {}; ///< of the original in `picture`, if the fits are `traced`
};

/// The images of a run: a dataset's list, with the patients that can be inferred, after `label_map`, `split` and
/// `sample`.
class Data {
public:
    Data(Host host, const Value& table, std::uint64_t seed);

    /// Those with `skipped` set cannot be used, but must be accounted for.
    const std::vector<Item>& items() const { return items_; }
    const Dataset& dataset() const { return dataset_; }
    const imaging::Decoders& decoders() const { return *decoders_; }
    /// An item's place in the dataset's own list.
    std::size_t listed_at(std::size_t index) const { return listed_at_[index]; }

    /// Each label in use, with its number of images.
    std::map<std::string, std::size_t> labels() const;
    /// Where some images have a label, marks those that have none as skipped.
    void skip_unlabelled();
    void skip(std::size_t index, std::string reason) { items_[index].skipped = std::move(reason); }

    /// Puts the item that is now at `order[i]` at i.
    void reorder(const std::vector<std::size_t>& order);

    bool applies_exif() const { return dataset_.options()["exif"] != false; }
    bool skips_errors() const { return options_.on_error == "skip"; }
    /// Throws at an unreadable image unless `on_error` is "skip". `exif` overrules the dataset's key. Many
    /// threads may call it at once.
    Loaded load(std::size_t index, const std::optional<imaging::Fit>& fit, const imaging::FurtherFits& further = {},
                std::optional<bool> exif = {}) const;
    /// What `load` would give as the hash, without decoding.
    std::string hash(std::size_t index) const;

    /// "197 images: amd 47, dr 50".
    std::string description() const;

private:
    void map_labels(Host host);
    void take_split();
    void sample(std::uint64_t seed);
    /// `headers` go with the dataset's own list.
    void keep_out_burnt_in_text(const std::vector<FileHeader>& headers);
    void keep(const std::vector<bool>& wanted);

    Dataset dataset_;
    std::shared_ptr<const imaging::Decoders> decoders_;
    DatasetOptions options_;
    std::vector<Item> items_;
    std::vector<std::size_t> listed_at_;
};

} // namespace fovea::pipeline
