// The part of OpenVINO's C interface that Fovea calls. conda-forge's packages of its runtime have no headers.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming): the names are OpenVINO's
extern "C" {

struct ov_core;
struct ov_model;
struct ov_compiled_model;
struct ov_infer_request;
struct ov_tensor;

struct ov_dimension {
    std::int64_t min;
    std::int64_t max;
};

struct ov_partial_shape {
    ov_dimension rank;
    ov_dimension* dims;
};

// Each int is a status, which is 0 for success.
int ov_core_create(ov_core** core);
int ov_core_get_property(const ov_core* core, const char* device, const char* key, char** value);
int ov_core_read_model(const ov_core* core, const char* file, const char* weights, ov_model** model);
int ov_model_reshape_single_input(const ov_model* model, ov_partial_shape shape);
/// `count` texts follow: a key, its value, and so on.
int ov_core_compile_model(const ov_core* core, const ov_model* model, const char* device, std::size_t count,
                          ov_compiled_model** compiled, ...);
int ov_compiled_model_create_infer_request(const ov_compiled_model* compiled, ov_infer_request** request);
int ov_infer_request_get_input_tensor(const ov_infer_request* request, ov_tensor** tensor);
int ov_infer_request_get_tensor(const ov_infer_request* request, const char* name, ov_tensor** tensor);
int ov_infer_request_infer(ov_infer_request* request);
int ov_tensor_get_size(const ov_tensor* tensor, std::size_t* elements);
int ov_tensor_data(const ov_tensor* tensor, void** data);
const char* ov_get_last_err_msg();

void ov_free(const char* text);
void ov_core_free(ov_core* core);
void ov_model_free(ov_model* model);
void ov_compiled_model_free(ov_compiled_model* compiled);
void ov_infer_request_free(ov_infer_request* request);
void ov_tensor_free(ov_tensor* tensor);
}
// NOLINTEND(readability-identifier-naming)
