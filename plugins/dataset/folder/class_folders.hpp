#pragma once

#include <fovea/dataset.hpp>

namespace fovea::folder {

/// Labels each item by the folder directly below `root`, or below so many levels of `strata`. Where those folders are
/// the parts of a split, such as train and test, the next ones are the classes, unless `label_map` names a part.
void label_by_folder(std::vector<Item>& items, const std::filesystem::path& root,
                     const std::map<std::string, std::string>& label_map, std::size_t strata, Host host);

/// The folders at each of the first levels are the values of these strata; "unknown" for a file that lies higher.
void strata_by_folder(std::vector<Item>& items, const std::vector<std::string>& strata);

} // namespace fovea::folder
