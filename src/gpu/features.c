// The compiler links this file too, so it must not need Vulkan.
#include "gpu/device.h"

const char *const FEATURE_NAMES[FEATURE_COUNT] = {
    [FEATURE_FLOAT64] = "float64",
    [FEATURE_FLOAT16] = "float16",
    [FEATURE_INT8] = "int8",
    [FEATURE_INT16] = "int16",
    [FEATURE_INT64_ATOMICS] = "int64_atomics",
    [FEATURE_SHARED_INT64_ATOMICS] = "shared_int64_atomics",
    [FEATURE_FLOAT_ATOMIC_ADD] = "float_atomic_add",
    [FEATURE_SHARED_FLOAT_ATOMIC_ADD] = "shared_float_atomic_add",
    [FEATURE_DOUBLE_ATOMIC_ADD] = "double_atomic_add",
    [FEATURE_SHARED_DOUBLE_ATOMIC_ADD] = "shared_double_atomic_add",
    [FEATURE_SUBGROUP_VOTE] = "subgroup_vote",
    [FEATURE_SUBGROUP_ARITHMETIC] = "subgroup_arithmetic",
    [FEATURE_SUBGROUP_BALLOT] = "subgroup_ballot",
    [FEATURE_SUBGROUP_SHUFFLE] = "subgroup_shuffle",
    [FEATURE_SUBGROUP_SHUFFLE_RELATIVE] = "subgroup_shuffle_relative",
    [FEATURE_SUBGROUP_CLUSTERED] = "subgroup_clustered",
    [FEATURE_SUBGROUP_QUAD] = "subgroup_quad",
    [FEATURE_SUBGROUP_EXTENDED_TYPES] = "subgroup_extended_types",
    [FEATURE_FENCES] = "fences",
    [FEATURE_TIMESTAMPS] = "timestamps",
    [FEATURE_LIVE_ATOMICS] = "live_atomics",
    [FEATURE_SHARED_ATOMICS] = "shared_atomics",
};
