#pragma once

#include "image_index.hpp"
#include "io/tables/read.hpp"

#include <fovea/dataset.hpp>

namespace fovea::label_table {

/// Turns the rows of a table into items, one for each image, and gathers what is wrong with them.
class Entries {
public:
    Entries(const tables::Table& table, const ImageIndex& images) : table_(&table), images_(&images) {}

    /// `item` has what the row says of the image with this id.
    void add(const tables::Row& row, std::string_view id, Item item);

    /// Sorted by name. Missing images and contradictions are thrown as one InputError, or with `skip` marked as
    /// skipped.
    std::vector<Item> finish(bool skip, Host host) const;

private:
    struct Entry {
        Item item;
        std::size_t line = 0;
    };

    void merge(const tables::Row& row, Entry& first, const Item& again);

    const tables::Table* table_;
    const ImageIndex* images_;
    std::map<std::string, Entry> entries_;
    std::vector<std::string> missing_;
    std::vector<std::string> contradictions_;
    std::size_t repeats_ = 0;
};

} // namespace fovea::label_table
