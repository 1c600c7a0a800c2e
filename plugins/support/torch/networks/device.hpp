#pragma once

#include <fovea/host.hpp>

#include <c10/core/Device.h>

#include <functional>

namespace fovea::networks {

inline constexpr const char* device_help = "Where it runs: auto (a GPU if there is one), cpu, cuda or cuda:N";

/// The device called `name`. It also gives LibTorch the host's count of threads, and holds a GPU to float32.
c10::Device open_device(const std::string& name, Host host);

/// Calls body(first, count) for runs of at most `longest` images that together cover `images`.
///
/// Each thread takes whole runs through a network alone, so that activations stay in its cache and no thread waits
/// for another after every layer. The images that do not divide among the threads are then done by all together.
void share_images(int images, int longest, const std::function<void(int first, int count)>& body);

/// Calls body(image) for each image on one thread alone, so that not a bit of its result depends on the others.
void each_alone(int images, const std::function<void(int image)>& body);

} // namespace fovea::networks
