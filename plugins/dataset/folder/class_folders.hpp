#pragma once

#include <fovea/dataset.hpp>

namespace fovea::folder {

/// Labels each item by the folder directly below `root`. Where those folders are the parts of a split, such as train
/// and test, the next ones are the classes, unless `label_map` names a part.
void label_by_folder(std::vector<Item>& items, const std::filesystem::path& root,
                     const std::map<std::string, std::string>& label_map, Host host);

} // namespace fovea::folder
