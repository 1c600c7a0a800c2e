#include "compiled.hpp"

#include <fovea/error.hpp>

#include <algorithm>

namespace fovea::onnx {
namespace {

void require_success(int status) {
    if (status == 0) return;
    const std::unique_ptr<const char, void (*)(const char*)> message(ov_get_last_err_msg(), ov_free);
    throw Error(std::string("OpenVINO fails: ") + (message ? message.get() : std::to_string(status)));
}

/// What `make` writes through its last argument.
template <class Object, class Make, class... Arguments>
auto made(void (*free)(Object*), Make make, Arguments... arguments) {
    Object* object = nullptr;
    require_success(make(arguments..., &object));
    return std::unique_ptr<Object, void (*)(Object*)>(object, free);
}

std::span<float> values_of(const ov_tensor* tensor) {
    void* data = nullptr;
    std::size_t size = 0;
    require_success(ov_tensor_data(tensor, &data));
    require_success(ov_tensor_get_size(tensor, &size));
    return {static_cast<float*>(data), size};
}

} // namespace

Compiled::Compiled(const Plan& plan, bool bfloat16)
    : output_name_(plan.output_name), core_(made(ov_core_free, ov_core_create)),
      compiled_(nullptr, ov_compiled_model_free) {
    const auto model = made(ov_model_free, ov_core_read_model, core_.get(), plan.file.c_str(), "");
    std::vector<ov_dimension> lengths(plan.input.size());
    std::ranges::transform(plan.input, lengths.begin(),
                           [](std::int64_t length) { return ov_dimension{length, length}; });
    const std::int64_t rank = std::ssize(lengths);
    require_success(ov_model_reshape_single_input(model.get(), {{rank, rank}, lengths.data()}));
    compiled_ = made(ov_compiled_model_free, [&](ov_compiled_model** compiled) {
        return ov_core_compile_model(core_.get(), model.get(), "CPU", 10, compiled,                 //
                                     "INFERENCE_PRECISION_HINT", bfloat16 ? "bf16" : "f32",         //
                                     "DYNAMIC_QUANTIZATION_GROUP_SIZE", "0",                        //
                                     "INFERENCE_NUM_THREADS", std::to_string(plan.threads).c_str(), //
                                     "NUM_STREAMS", std::to_string(plan.lanes).c_str(),             //
                                     "ENABLE_CPU_PINNING", "NO");
    });
}

bool Compiled::processor_has_bfloat16() const {
    char* text = nullptr;
    require_success(ov_core_get_property(core_.get(), "CPU", "OPTIMIZATION_CAPABILITIES", &text));
    const Owned<const char> capabilities(text, ov_free);
    return std::string_view(text).find("BF16") != std::string_view::npos;
}

Compiled::Owned<ov_infer_request> Compiled::take_request() const {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return made(ov_infer_request_free, ov_compiled_model_create_infer_request, compiled_.get());
    Owned<ov_infer_request> request = std::move(idle_.back());
    idle_.pop_back();
    return request;
}

std::vector<float> Compiled::run(std::span<const float> input) const {
    Owned<ov_infer_request> request = take_request();
    std::ranges::copy(input,
                      values_of(made(ov_tensor_free, ov_infer_request_get_input_tensor, request.get()).get()).begin());
    require_success(ov_infer_request_infer(request.get()));
    const auto output = made(ov_tensor_free, ov_infer_request_get_tensor, request.get(), output_name_.c_str());
    const std::span<const float> values = values_of(output.get());
    std::vector<float> result(values.begin(), values.end());
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(request));
    return result;
}

} // namespace fovea::onnx
