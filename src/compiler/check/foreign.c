// Hints for the names of HLSL, Metal, CUDA, OpenCL and C, and for the parts of GLSL that only shaders have.
#include "compiler/check/internal.h"

#include "base/numbers.h"

typedef struct {
  const char *names; // each with a space on both sides
  const char *spelling;
} Foreign;

static const Foreign RESPELLED[] = {
    {" lerp ", "mix(a, b, t)"},
    {" frac ", "fract(x)"},
    {" rsqrt rsqrtf ", "inversesqrt(x)"},
    {" saturate __saturatef ", "clamp(x, 0.0, 1.0)"},
    {" atan2 atan2f ", "atan(y, x)"},
    {" fabs fabsf labs llabs ", "abs(x)"},
    {" fmin fminf ", "min(a, b)"},
    {" fmax fmaxf ", "max(a, b)"},
    {" fmod fmodf ", "mod(x, y), whose result has the sign of y"},
    {" mad ", "fma(a, b, c)"},
    {" mul ", "a * b"},
    {" rcp ", "1.0 / x"},
    {" rint rintf nearbyint ", "roundEven(x)"},
    {" log10f ", "log10(x)"},
    {" erff ", "erf(x)"},
    {" rand drand48 curand curand_uniform ", "`Random r = random(seed);`, and then r.next_float()"},
    {" cbrt cbrtf ", "pow(x, 1.0 / 3.0)"},
    {" hypot hypotf ", "length(vec2(x, y))"},
    {" isfinite ", "!isnan(x) && !isinf(x)"},
    {" select ", "mix(if_false, if_true, condition)"},
    {" countbits popcount __popc __builtin_popcount ", "bitCount(x)"},
    {" firstbithigh ", "findMSB(x)"},
    {" firstbitlow ctz ", "findLSB(x)"},
    {" clz __clz ", "31 - findMSB(x)"},
    {" reversebits __brev ", "bitfieldReverse(x)"},
    {" asfloat __int_as_float __uint_as_float ", "intBitsToFloat(x) or uintBitsToFloat(x)"},
    {" asint __float_as_int ", "floatBitsToInt(x)"},
    {" asuint __float_as_uint ", "floatBitsToUint(x)"},
    {" __syncthreads GroupMemoryBarrierWithGroupSync threadgroup_barrier workgroupBarrier ", "barrier()"},
    {" __syncwarp ", "subgroupBarrier()"},
    {" __threadfence ", "memoryBarrier()"},
    {" __shfl_sync WaveReadLaneAt ", "subgroupShuffle(x, lane)"},
    {" __shfl_down_sync ", "subgroupShuffleDown(x, distance)"},
    {" __shfl_up_sync ", "subgroupShuffleUp(x, distance)"},
    {" __shfl_xor_sync ", "subgroupShuffleXor(x, mask)"},
    {" __ballot_sync WaveActiveBallot ", "subgroupBallot(condition)"},
    {" warpSize ", "gl_SubgroupSize"},
    {" threadIdx get_local_id ", "space.cell"},
    {" blockIdx get_group_id ", "space.tile"},
    {" blockDim get_local_size ", "space.tile_size"},
    {" gridDim get_num_groups ", "gl_NumWorkGroups"},
    {" get_global_id gl_FragCoord ", "space.x, space.y or space.index"},
    {" get_global_size ", "space.size"},
    {" InterlockedAdd atomic_add atomic_fetch_add atomicInc ", "n.fetch_add(x)"},
    {" atomicSub ", "n.fetch_sub(x)"},
    {" atomicCAS InterlockedCompareExchange ", "n.compare_exchange(expected, x)"},
    {" atomicExch InterlockedExchange ", "n.exchange(x)"},
    {" __shared__ groupshared threadgroup ", "shared"},
    {" print ", "printf(\"%d\\n\", x)"},
    {" unsigned size_t ", "uint or uint64_t"},
    {" long ", "int64_t"},
    {" ulong ", "uint64_t"},
    {" short ", "int16_t"},
    {" ushort ", "uint16_t"},
    {" char ", "int8_t"},
    {" uchar byte ", "uint8_t"},
    {" half __half ", "float16_t"},
    {" auto var let ", "the variable's type: float x = 1.0;"},
    {" M_PI ", "PI"},
    {" INFINITY HUGE_VAL ", "1.0 / 0.0"},
    {" NAN ", "0.0 / 0.0"},
    {" FLT_MAX ", "3.402823466e38"},
    {" INT_MAX ", "2147483647"},
    {" UINT_MAX ", "4294967295u"},
};

static const char SHADER_ONLY[] =
    " texture textureLod textureSize texelFetch imageLoad imageStore imageSize ";

// float3 is vec3, and float3x3 is mat3x3.
static const char *respelled_type(Compilation *c, const char *name) {
  static const char *const SCALARS[][2] = {{"float", ""}, {"half", "f16"}, {"double", "d"}, {"int", "i"},
                                           {"uint", "u"}, {"bool", "b"},   {"uchar", "u8"}};
  name += strncmp(name, "make_", 5) == 0 ? 5 : 0;
  for (size_t i = 0; i < COUNT_OF(SCALARS); i++) {
    size_t length = strlen(SCALARS[i][0]);
    if (strncmp(name, SCALARS[i][0], length) != 0)
      continue;
    const char *size = name + length;
    const char *spelling = format(c, "%s%s%s", SCALARS[i][1], strchr(size, 'x') ? "mat" : "vec", size);
    if (type_named(spelling))
      return spelling;
  }
  return NULL;
}

// sqrtf and __expf are sqrt and exp.
static const char *respelled_function(Compilation *c, const char *name) {
  name += strspn(name, "_");
  size_t length = strlen(name);
  const char *plain = length && name[length - 1] == 'f' ? format(c, "%.*s", (int)length - 1, name) : "";
  return builtin_named(plain) ? plain : NULL;
}

const char *foreign_hint(Compilation *c, const char *name) {
  const char *word = format(c, " %s ", name), *spelling = NULL;
  if (is_opaque_name(name) || strstr(SHADER_ONLY, word))
    return "enki has no samplers, and a storage image works only in enki.shader: give a kernel the pixels as "
           "a "
           "grid, `in vec4 pixels[,]`";
  for (size_t i = 0; i < COUNT_OF(RESPELLED) && !spelling; i++)
    if (strstr(RESPELLED[i].names, word))
      spelling = RESPELLED[i].spelling;
  spelling = spelling ? spelling : respelled_type(c, name);
  spelling = spelling ? spelling : respelled_function(c, name);
  return spelling ? format(c, "write %s", spelling) : NULL;
}
