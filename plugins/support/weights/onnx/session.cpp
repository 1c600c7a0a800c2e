#include "weights/onnx/session.hpp"

#include "weights/mapped_file.hpp"
#include "weights/onnx_file.hpp"

#include <fovea/error.hpp>

#include <fmt/ranges.h>
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace fovea::onnx {
namespace {

/// The index in "cuda:N"; 0 for "cuda" and "auto".
int cuda_index(std::string_view device) {
    if (device == "auto" || device == "cuda") return 0;
    int index = -1;
    if (device.starts_with("cuda:")) {
        const std::string_view digits = device.substr(5);
        if (std::from_chars(digits.begin(), digits.end(), index).ptr != digits.end()) index = -1;
    }
    if (index < 0)
        throw InputError(fmt::format("model.device is \"{}\"\nit must be auto, cpu, cuda or cuda:N", device));
    return index;
}

/// ONNX Runtime refuses external data that links to another folder, as in the hub's cache, so it is handed the bytes.
class LinkedData {
public:
    explicit LinkedData(const std::filesystem::path& graph) {
        for (const std::string& name : weights::external_data_names(graph)) {
            const std::filesystem::path file = graph.parent_path() / name;
            linked_ = linked_ || is_symlink(file);
            const std::string_view bytes = mappings_.emplace_back(file).bytes();
            names_.push_back(name);
            buffers_.push_back(const_cast<char*>(bytes.data()));
            lengths_.push_back(bytes.size());
        }
    }

    void add_to(Ort::SessionOptions& options) const {
        if (linked_) options.AddExternalInitializersFromFilesInMemory(names_, buffers_, lengths_);
    }

private:
    bool linked_ = false;
    std::vector<weights::MappedFile> mappings_;
    Names names_;
    std::vector<char*> buffers_;
    std::vector<std::size_t> lengths_;
};

/// Options for the CPU, or for the GPU with this index.
Ort::SessionOptions session_options(int threads, const LinkedData& data, std::optional<int> gpu) {
    Ort::SessionOptions options;
    data.add_to(options);
    options.SetIntraOpNumThreads(threads);
    // Between batches the host's threads need the cores.
    options.AddConfigEntry("session.intra_op.allow_spinning", "0");
    if (gpu) {
        Ort::CUDAProviderOptions cuda;
        // TF32 keeps 10 bits, which is enough to move a margin across zero.
        cuda.Update({{"device_id", std::to_string(*gpu)}, {"use_tf32", "0"}, {"cudnn_conv_algo_search", "HEURISTIC"}});
        options.AppendExecutionProvider_CUDA_V2(*cuda);
    }
    return options;
}

ONNXTensorElementDataType element_type(const Ort::TypeInfo& info, const std::string& what, bool allows_bytes) {
    const auto type = info.GetONNXType() == ONNX_TYPE_TENSOR ? info.GetTensorTypeAndShapeInfo().GetElementType()
                                                             : ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
    if (allows_bytes && type == ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8) return type;
    if (type != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT && type != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16 &&
        type != ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE)
        throw InputError(fmt::format("{} is not a tensor of float16, float32 or float64\nexport it with one", what));
    return type;
}

/// Calls `body` with a value of the element type.
template <class Body> auto with_element(ONNXTensorElementDataType type, const Body& body) {
    if (type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16) return body(Ort::Float16_t());
    if (type == ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE) return body(double());
    if (type == ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8) return body(std::uint8_t());
    return body(float());
}

template <class Element> Element converted(float value) {
    if constexpr (std::same_as<Element, std::uint8_t>) return Element(std::lround(std::clamp(value, 0.0F, 255.0F)));
    else return Element(value);
}

/// A tensor of float32 borrows the values.
Ort::Value tensor_of(const Session::Input& input, ONNXTensorElementDataType type) {
    return with_element(type, [&]<class Element>(Element) {
        const Ort::AllocatorWithDefaultOptions allocator;
        const Shape& shape = input.shape;
        if constexpr (std::same_as<Element, float>) {
            return Ort::Value::CreateTensor(allocator.GetInfo(), const_cast<float*>(input.values.data()),
                                            input.values.size(), shape.data(), shape.size());
        } else {
            Ort::Value tensor = Ort::Value::CreateTensor<Element>(allocator, shape.data(), shape.size());
            std::ranges::transform(input.values, tensor.GetTensorMutableData<Element>(), converted<Element>);
            return tensor;
        }
    });
}

} // namespace

struct Session::State {
    // Faults arrive as exceptions; the log would only repeat them.
    Ort::Env environment{ORT_LOGGING_LEVEL_FATAL, "fovea"};
    Ort::Session session{nullptr};
    std::string file;
    std::string device = "cpu";
    std::string fallback;
    Names input_names;
    std::vector<ONNXTensorElementDataType> input_types;
    std::vector<Shape> input_shapes;
    std::string output_name;
    ONNXTensorElementDataType output_type{};

    void open(const Settings& settings) {
        const LinkedData data(file);
        if (settings.device != "cpu") open_on_gpu(settings, data);
        if (session != nullptr) return;
        try {
            session = Ort::Session(environment, file.c_str(), session_options(settings.threads, data, std::nullopt));
        } catch (const Ort::Exception& error) {
            throw InputError(fmt::format("cannot read {} as ONNX: {}", file, error.what()));
        }
    }

    /// With "auto", any failure leaves the session to the CPU.
    void open_on_gpu(const Settings& settings, const LinkedData& data) {
        const int index = cuda_index(settings.device);
        std::string failure =
            "this ONNX Runtime has no CUDA provider\nbuild with FOVEA_CUDA=1, or set model.device = \"cpu\"";
        if (std::ranges::count(Ort::GetAvailableProviders(), "CUDAExecutionProvider") > 0) {
            try {
                session = Ort::Session(environment, file.c_str(), session_options(settings.threads, data, index));
                device = fmt::format("cuda:{}", index);
                return;
            } catch (const Ort::Exception& error) {
                failure = fallback = error.what();
            }
        }
        if (settings.device != "auto") throw InputError(fmt::format("cannot run on {}: {}", settings.device, failure));
    }
};

Session::Session(const std::filesystem::path& file, const Settings& settings, const Signature& signature)
    : state_(std::make_unique<State>()) {
    // Mapping it names an empty file or a Git LFS pointer, which ONNX Runtime calls a fault of parsing.
    const weights::MappedFile readable(file);
    State& state = *state_;
    state.file = file;
    state.environment.DisableTelemetryEvents();
    state.open(settings);

    state.input_names = state.session.GetInputNames();
    const Names outputs = state.session.GetOutputNames();
    const std::size_t index = signature(state.input_names, outputs);
    for (std::size_t i = 0; i < state.input_names.size(); ++i) {
        const Ort::TypeInfo input = state.session.GetInputTypeInfo(i);
        state.input_types.push_back(element_type(
            input, fmt::format("input \"{}\" of {}", state.input_names[i], state.file), settings.allows_bytes));
        state.input_shapes.push_back(input.GetTensorTypeAndShapeInfo().GetShape());
    }
    state.output_name = outputs[index];
    state.output_type = element_type(state.session.GetOutputTypeInfo(index),
                                     fmt::format("output \"{}\" of {}", state.output_name, state.file), false);
}

Session::~Session() = default;

const Shape& Session::input_shape(std::size_t index) const {
    return state_->input_shapes.at(index);
}

const std::string& Session::device() const {
    return state_->device;
}

const std::string& Session::fallback() const {
    return state_->fallback;
}

bool Session::takes_bytes(std::size_t index) const {
    return state_->input_types.at(index) == ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8;
}

bool Session::in_float32() const {
    const auto is_float32 = [](auto type) { return type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; };
    return std::ranges::all_of(state_->input_types, is_float32) && is_float32(state_->output_type);
}

const std::string& Session::output_name() const {
    return state_->output_name;
}

Session::Output Session::run(const std::vector<Input>& inputs) const try {
    std::vector<const char*> names;
    std::vector<Ort::Value> tensors;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        names.push_back(state_->input_names.at(i).c_str());
        tensors.push_back(tensor_of(inputs[i], state_->input_types[i]));
    }
    const char* output_name = state_->output_name.c_str();
    const auto results =
        state_->session.Run(Ort::RunOptions(nullptr), names.data(), tensors.data(), tensors.size(), &output_name, 1);

    const auto layout = results.front().GetTensorTypeAndShapeInfo();
    Output output{layout.GetShape(), std::vector<float>(layout.GetElementCount())};
    with_element(state_->output_type, [&]<class Element>(Element) {
        const std::span values(results.front().GetTensorData<Element>(), output.values.size());
        std::ranges::transform(values, output.values.begin(), [](Element value) { return static_cast<float>(value); });
    });
    return output;
} catch (const Ort::Exception& error) {
    throw Error(fmt::format("{} fails on an input of shape {}: {}", state_->file, inputs.front().shape, error.what()));
}

} // namespace fovea::onnx
