#pragma once

#include <fovea/dataset.hpp>
#include <fovea/decoder.hpp>

namespace fovea::pipeline {

/// Gives a `group` to the items that have none: from the patient in the file's header, or else from names such as
/// 10_left and 10_right, or else from the header's study. What a header says is hashed. `headers` go with `items`.
void infer_patients(Host host, std::vector<Item>& items, const std::vector<FileHeader>& headers);

} // namespace fovea::pipeline
