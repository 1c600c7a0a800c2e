#include "tasks/pipeline/reference.hpp"

#include "tasks/pipeline/true_masks.hpp"

namespace fovea::pipeline {

Reference reference_of(const Setup& setup, const Loaded& image, std::span<const float> outputs, Truth truth) {
    Reference reference = setup.decision.reference(outputs);
    if (truth == Truth::own) return reference;
    const Item& item = setup.data.items()[image.index];
    if (!item.label.empty()) reference.answer = setup.decision.answer_for(item.label).value_or(reference.answer);
    if (setup.mask_coding && !item.mask.empty())
        reference.mask = fitted_true_mask(setup.data, *setup.mask_coding, image);
    return reference;
}

} // namespace fovea::pipeline
