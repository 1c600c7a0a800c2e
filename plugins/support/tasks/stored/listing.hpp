#pragma once

#include "tasks/identity/patient.hpp"

#include <fovea/listing_options.hpp>

namespace fovea::stored {

/// The rules of a `data.listing_format`. A run keeps those that it began with, since its records are tied to them.
class Listing {
public:
    explicit Listing(const Value& data) : first_(read_shared<ListingOptions>(data).in_first_format()) {}

    /// Whether a sample takes whole patients without being told to.
    bool samples_patients() const { return !first_; }

    /// In the first format, the source is no part of it.
    std::string patient_key(const Item& item) const {
        return pipeline::patient_key(first_ ? Item{.name = item.name, .group = item.group} : item);
    }

private:
    bool first_;
};

} // namespace fovea::stored
