// The functions of scan_floats.glsl, for sums that are neither rounded nor flushed.

const bool IS_ROUNDED = false;

#define UNKNOWN SUM(0)

bool is_small(SUM sum) { return false; }
bool has_tiny(QUAD x) { return false; }
QUAD lifted(QUAD x) { return x; }
QUAD lowered(QUAD x) { return x; }
bvec4 overflows(QUAD x) { return bvec4(false); }
