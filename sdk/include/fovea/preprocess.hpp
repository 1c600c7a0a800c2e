// A model that fits photographs by itself (see abi/preprocess.h) has, besides what model.hpp asks for:
//
//   void preprocess(fovea::ConstImage photograph, fovea::Image out) const;
//
// It gives FOVEA_PREPROCESS_FIT as its `fit`, and is exported by FOVEA_PREPROCESSING_MODEL.
#pragma once

#include <fovea/abi/preprocess.h>
#include <fovea/model.hpp>

namespace fovea {

/// A model's own preprocessing, as its user sees it.
class Preprocessor : public Instance {
public:
    /// Shares `model`. Throws an InputError if it has none.
    explicit Preprocessor(const Model& model)
        : Instance(model), functions_(need<fovea_preprocess>(FOVEA_PREPROCESS_ID, "preprocessing of its own")),
          size_(model.info().size) {}

    /// Many threads may call this at once.
    Picture operator()(ConstImage photograph) const {
        Picture fitted(size_);
        call(functions_->preprocess, detail::Tensor(photograph).get(), detail::Tensor(fitted).get());
        return fitted;
    }

private:
    const fovea_preprocess* functions_;
    Extent size_;
};

namespace detail {

template <class Plugin> struct PreprocessExport {
    static fovea_status preprocess(void* self, const fovea_tensor* photograph, const fovea_tensor* out,
                                   const fovea_reply* reply) {
        return guard(reply, [&] { self_as<Plugin>(self).preprocess(image_of(photograph), image_of(out)); });
    }

    static const void* functions(void* self, const char* id) {
        static constexpr fovea_preprocess table{sizeof(fovea_preprocess), preprocess};
        if (std::string_view(id) != FOVEA_PREPROCESS_ID) return ModelExport<Plugin>::functions(self, id);
        return self_as<Plugin>(self).info().fit == FOVEA_PREPROCESS_FIT ? &table : nullptr;
    }
};

} // namespace detail
} // namespace fovea

#define FOVEA_PREPROCESSING_MODEL(Class, name)                                                                         \
    FOVEA_PLUGIN(Class, ::fovea::detail::PreprocessExport<Class>::functions, "model", name)
