#include "model/modes.h"

const RoleInfo ROLE_INFO[ROLE_COUNT] = {
    [ROLE_UNIFORM] = {"uniform", {MODE_UNIFORM}},
    [ROLE_IN] = {"in", {MODE_CELL_IN, MODE_ARRAY_IN, MODE_MAP_IN}},
    [ROLE_OUT] = {"out", {MODE_CELL_OUT, MODE_ARRAY_OUT}},
    [ROLE_INOUT] = {"inout", {MODE_CELL_OUT, MODE_ARRAY_OUT}},
    [ROLE_ATOMIC] = {"atomic", {MODE_ATOMIC, MODE_ATOMIC_ARRAY, MODE_MAP_ATOMIC}},
    [ROLE_APPEND] = {"append", {MODE_APPEND}},
};
