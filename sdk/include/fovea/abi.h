/* The whole C ABI between Fovea and its plugins. Start with abi/core.h. */
#ifndef FOVEA_ABI_H
#define FOVEA_ABI_H

#include <fovea/abi/calibrator.h>
#include <fovea/abi/core.h>
#include <fovea/abi/dataset.h>
#include <fovea/abi/decoder.h>
#include <fovea/abi/explainer.h>
#include <fovea/abi/model.h>
#include <fovea/abi/optimizer.h>
#include <fovea/abi/perturbation.h>
#include <fovea/abi/task.h>
#include <fovea/abi/training.h>

#endif
