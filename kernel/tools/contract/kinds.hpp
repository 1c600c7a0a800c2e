// The checks of each kind. The plugin is known to load, and to be created with whole tables of functions.
#pragma once

#include "kernel/tools/contract/buffer.hpp"
#include "kernel/tools/contract/test_host.hpp"

namespace fovea::kernel::contract {

void check_calibrator(const Checks& checks, TestHost& test_host);
void check_dataset(const Checks& checks, TestHost& test_host);
void check_decoder(const Checks& checks, TestHost& test_host);
void check_explainer(const Checks& checks, TestHost& test_host);
void check_model(const Checks& checks, TestHost& test_host);
void check_optimizer(const Checks& checks, TestHost& test_host);
void check_perturbation(const Checks& checks, TestHost& test_host);
void check_reporter(const Checks& checks, TestHost& test_host);
void check_task(const Checks& checks, TestHost& test_host);

} // namespace fovea::kernel::contract
