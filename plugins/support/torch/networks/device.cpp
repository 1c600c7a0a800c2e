#include "torch/networks/device.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <fmt/format.h>
#include <omp.h>

#include <charconv>

namespace fovea::networks {
namespace {

int gpu_index(const std::string& name) {
    constexpr std::string_view prefix = "cuda:";
    if (name == "cuda" || name == "auto") return 0;
    if (name.starts_with(prefix)) {
        int index = -1;
        const char* end = name.data() + name.size();
        if (std::from_chars(name.data() + prefix.size(), end, index).ptr == end && index >= 0) return index;
    }
    throw InputError(fmt::format("model.device \"{}\" is no device\nit is auto, cpu, cuda or cuda:N", name));
}

} // namespace

c10::Device open_device(const std::string& name, Host host) {
    at::set_num_threads(host.threads());
    if (name == "cpu") return at::kCPU;
    const int index = gpu_index(name);
    const int gpus = at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0;
    if (name == "auto" && gpus == 0) {
        if (at::detail::getCUDAHooks().isBuilt())
            host.warn("LibTorch has CUDA but finds no GPU, so the model runs on the CPU\n"
                      "check the driver, or set model.device = \"cpu\"");
        return at::kCPU;
    }
    if (index >= gpus)
        throw InputError(fmt::format("model.device is \"{}\", but LibTorch finds {}\nset it to \"auto\"{}", name,
                                     gpus == 0 ? "no GPU" : fmt::format("only {}, counted from cuda:0", gpus),
                                     gpus == 0 ? ", or check the driver and build with FOVEA_CUDA=1" : ""));
    // TensorFloat-32 keeps ten bits of a number, which moves a margin by more than the searches allow for.
    at::globalContext().setAllowTF32CuDNN(false);
    at::globalContext().setAllowTF32CuBLAS(false);
    host.note(fmt::format("the model runs on cuda:{}", index));
    return {at::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

void share_images(int images, int longest, const std::function<void(int, int)>& body) {
    const int threads = at::get_num_threads();
    const int each = images / threads;
    const int rounds = (each + longest - 1) / longest;
    each_alone(rounds * threads, [&](int run) {
        const int round = run / threads;
        const int before = each * round / rounds;
        const int count = each * (round + 1) / rounds - before;
        body(before * threads + run % threads * count, count);
    });
    if (images > each * threads) body(each * threads, images - each * threads);
}

void each_alone(int images, const std::function<void(int)>& body) {
    std::atomic<int> next = 0;
    // LibTorch's threads rather than the host's: only within those does MKL start none of its own.
    at::parallel_for(0, images == 0 ? 0 : at::get_num_threads(), 1, [&](std::int64_t, std::int64_t) {
        at::internal::lazy_init_num_threads();
        omp_set_num_threads(1); // oneDNN plans by this; it lasts to the end of the region
        for (int image = next++; image < images; image = next++) body(image);
    });
}

} // namespace fovea::networks
