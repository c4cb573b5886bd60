// A signature is the result's type and then the parameters', with a space after each. Besides the names of
// types:
//   T  n components of one of the form's scalars       S  one of that scalar       C  m of them
//   M  a matrix of it, with m columns and n rows        W  its transpose
//   a scalar's name and N, as in intN: n components of that scalar
#include "compiler/check/internal.h"

enum {
  BOOLS = 1 << SCALAR_BOOL,
  INT = 1 << SCALAR_INT,
  WORDS = INT | 1 << SCALAR_UINT,
  LONGS = 1 << SCALAR_INT64 | 1 << SCALAR_UINT64,
  SIGNED = INT | 1 << SCALAR_INT64,
  NARROW_SIGNED = 1 << SCALAR_INT8 | 1 << SCALAR_INT16,
  INTEGERS = (2 << SCALAR_UINT64) - (1 << SCALAR_INT8),
  FLOAT = 1 << SCALAR_HALF | 1 << SCALAR_FLOAT,
  FLOATS = FLOAT | 1 << SCALAR_DOUBLE,
  NUMBERS = INTEGERS | FLOATS,
  ALL = NUMBERS | BOOLS,
};

// clang-format off
#define ROW(name, signature, scalars, sizes, outputs, op) \
  {{name, outputs, false, FEATURE_COUNT}, signature " ", scalars, sizes, op, false}
#define PLAIN(name, signature, scalars) ROW(name, signature, scalars, ANY_SIZE, 0, OPERATOR_NONE)
#define SIZED(name, signature, scalars, sizes) ROW(name, signature, scalars, sizes, 0, OPERATOR_NONE)
#define FIXED(name, signature) PLAIN(name, signature, 0)
#define WRITES(name, signature, scalars, outputs) ROW(name, signature, scalars, ANY_SIZE, outputs, OPERATOR_NONE)
#define COMPARES(name, scalars, op) ROW(name, "boolN T T", scalars, VECTORS, 0, OPERATOR_##op)
#define COUNTS_BITS(name) \
  PLAIN(name, "intN T", WORDS), \
  {{name, 0, false, FEATURE_COUNT}, "int64_tN T ", LONGS, ANY_SIZE, OPERATOR_NONE, true}
#define DOT(name, result, left, right) SIZED(name, result " " left " " right, 0, VECTORS)
#define DOT_AND_SUM(name, result, left, right) DOT(name, result, left, right " " result)
#define PACKED(name, result, left, right) FIXED(name, result " " left " " right)
#define PACKED_AND_SUM(name, result, left, right) PACKED(name, result, left, right " " result)
#define OF_ANY_SIGNS(FORM, name, result, factor) \
  FORM(name, result, factor, factor), \
  FORM(name, result, factor, "u" factor), \
  FORM(name, result, "u" factor, factor), \
  FORM(name, "u" result, "u" factor, "u" factor)
#define OF_ANY_INTEGERS(FORM, name) \
  OF_ANY_SIGNS(FORM, name, "int", "int8_tN"), \
  OF_ANY_SIGNS(FORM, name, "int", "int16_tN"), \
  OF_ANY_SIGNS(FORM, name, "int", "intN"), \
  OF_ANY_SIGNS(FORM, name, "int64_t", "int64_tN")
#define SUBGROUP(name, signature, scalars, feature) \
  {{"subgroup" name, 0, true, feature}, signature " ", scalars, ANY_SIZE, OPERATOR_NONE, false}
#define REDUCES(name, scalars) \
  SUBGROUP(name, "T T", scalars, FEATURE_SUBGROUP_ARITHMETIC), \
  SUBGROUP("Inclusive" name, "T T", scalars, FEATURE_SUBGROUP_ARITHMETIC), \
  SUBGROUP("Exclusive" name, "T T", scalars, FEATURE_SUBGROUP_ARITHMETIC), \
  SUBGROUP("Clustered" name, "T T uint", scalars, FEATURE_SUBGROUP_CLUSTERED)

const BuiltinForm BUILTIN_FORMS[] = {
    PLAIN("abs", "T T", SIGNED | FLOATS),
    PLAIN("sign", "T T", SIGNED | NARROW_SIGNED | FLOATS),
    PLAIN("min", "T T T", NUMBERS),
    PLAIN("min", "T T S", NUMBERS),
    PLAIN("max", "T T T", NUMBERS),
    PLAIN("max", "T T S", NUMBERS),
    PLAIN("clamp", "T T T T", NUMBERS),
    PLAIN("clamp", "T T S S", NUMBERS),
    PLAIN("mix", "T T T T", FLOATS),
    PLAIN("mix", "T T T S", FLOATS),
    PLAIN("mix", "T T T boolN", ALL),
    PLAIN("step", "T T T", FLOATS),
    PLAIN("step", "T S T", FLOATS),
    PLAIN("smoothstep", "T T T T", FLOATS),
    PLAIN("smoothstep", "T S S T", FLOATS),
    PLAIN("floor", "T T", FLOATS),
    PLAIN("trunc", "T T", FLOATS),
    PLAIN("round", "T T", FLOATS),
    PLAIN("roundEven", "T T", FLOATS),
    PLAIN("ceil", "T T", FLOATS),
    PLAIN("fract", "T T", FLOATS),
    PLAIN("mod", "T T T", FLOATS),
    PLAIN("mod", "T T S", FLOATS),
    PLAIN("isnan", "boolN T", FLOATS),
    PLAIN("isinf", "boolN T", FLOATS),
    PLAIN("fma", "T T T T", FLOATS),
    PLAIN("ldexp", "T T intN", FLOATS),
    WRITES("modf", "T T T", FLOATS, 1 << 1),
    WRITES("frexp", "T T intN", FLOATS, 1 << 1),

    PLAIN("sqrt", "T T", FLOATS),
    PLAIN("inversesqrt", "T T", FLOATS),
    PLAIN("pow", "T T T", FLOAT),
    PLAIN("exp", "T T", FLOAT),
    PLAIN("log", "T T", FLOAT),
    PLAIN("exp2", "T T", FLOAT),
    PLAIN("log2", "T T", FLOAT),
    PLAIN("radians", "T T", FLOAT),
    PLAIN("degrees", "T T", FLOAT),
    PLAIN("sin", "T T", FLOAT),
    PLAIN("cos", "T T", FLOAT),
    PLAIN("tan", "T T", FLOAT),
    PLAIN("asin", "T T", FLOAT),
    PLAIN("acos", "T T", FLOAT),
    PLAIN("atan", "T T", FLOAT),
    PLAIN("atan", "T T T", FLOAT),
    PLAIN("sinh", "T T", FLOAT),
    PLAIN("cosh", "T T", FLOAT),
    PLAIN("tanh", "T T", FLOAT),
    PLAIN("asinh", "T T", FLOAT),
    PLAIN("acosh", "T T", FLOAT),
    PLAIN("atanh", "T T", FLOAT),

    PLAIN("length", "S T", FLOATS),
    PLAIN("distance", "S T T", FLOATS),
    PLAIN("dot", "S T T", FLOATS),
    SIZED("cross", "T T T", FLOATS, THREE),
    PLAIN("normalize", "T T", FLOATS),
    PLAIN("faceforward", "T T T T", FLOATS),
    PLAIN("reflect", "T T T", FLOATS),
    PLAIN("refract", "T T T S", FLOATS),

    PLAIN("matrixCompMult", "M M M", FLOATS),
    SIZED("outerProduct", "M T C", FLOATS, VECTORS),
    PLAIN("transpose", "W M", FLOATS),
    SIZED("determinant", "S M", FLOATS, SQUARE),
    SIZED("inverse", "M M", FLOATS, SQUARE),

    COMPARES("lessThan", NUMBERS, LESS),
    COMPARES("lessThanEqual", NUMBERS, LESS_EQUAL),
    COMPARES("greaterThan", NUMBERS, GREATER),
    COMPARES("greaterThanEqual", NUMBERS, GREATER_EQUAL),
    COMPARES("equal", ALL, EQUAL),
    COMPARES("notEqual", ALL, NOT_EQUAL),
    SIZED("any", "bool T", BOOLS, VECTORS),
    SIZED("all", "bool T", BOOLS, VECTORS),
    ROW("not", "T T", BOOLS, VECTORS, 0, OPERATOR_NOT),

    WRITES("uaddCarry", "T T T T", 1 << SCALAR_UINT, 1 << 2),
    WRITES("usubBorrow", "T T T T", 1 << SCALAR_UINT, 1 << 2),
    WRITES("umulExtended", "void T T T T", 1 << SCALAR_UINT, 3 << 2),
    WRITES("imulExtended", "void T T T T", INT, 3 << 2),
    PLAIN("bitfieldExtract", "T T int int", WORDS),
    PLAIN("bitfieldInsert", "T T T int int", WORDS),
    PLAIN("bitfieldReverse", "T T", WORDS),
    COUNTS_BITS("bitCount"),
    COUNTS_BITS("findLSB"),
    COUNTS_BITS("findMSB"),

    OF_ANY_INTEGERS(DOT, "dotEXT"),
    OF_ANY_INTEGERS(DOT_AND_SUM, "dotAccSatEXT"),
    OF_ANY_SIGNS(PACKED, "dotPacked4x8EXT", "int", "int"),
    OF_ANY_SIGNS(PACKED_AND_SUM, "dotPacked4x8AccSatEXT", "int", "int"),
    FIXED("assumeEXT", "void bool"),
    PLAIN("expectEXT", "T T T", INTEGERS | BOOLS),

    FIXED("floatBitsToInt", "intN floatN"),
    FIXED("floatBitsToUint", "uintN floatN"),
    FIXED("intBitsToFloat", "floatN intN"),
    FIXED("uintBitsToFloat", "floatN uintN"),
    FIXED("float16BitsToInt16", "int16_tN f16N"),
    FIXED("float16BitsToUint16", "uint16_tN f16N"),
    FIXED("int16BitsToFloat16", "f16N int16_tN"),
    FIXED("uint16BitsToFloat16", "f16N uint16_tN"),
    FIXED("halfBitsToInt16", "int16_tN f16N"),
    FIXED("halfBitsToUint16", "uint16_tN f16N"),
    FIXED("int16BitsToHalf", "f16N int16_tN"),
    FIXED("uint16BitsToHalf", "f16N uint16_tN"),
    FIXED("doubleBitsToInt64", "int64_tN doubleN"),
    FIXED("doubleBitsToUint64", "uint64_tN doubleN"),
    FIXED("int64BitsToDouble", "doubleN int64_tN"),
    FIXED("uint64BitsToDouble", "doubleN uint64_tN"),

    FIXED("packUnorm2x16", "uint vec2"),
    FIXED("packSnorm2x16", "uint vec2"),
    FIXED("packUnorm4x8", "uint vec4"),
    FIXED("packSnorm4x8", "uint vec4"),
    FIXED("packHalf2x16", "uint vec2"),
    FIXED("packFloat2x16", "uint f16vec2"),
    FIXED("packDouble2x32", "double uvec2"),
    FIXED("packInt2x32", "int64_t ivec2"),
    FIXED("packUint2x32", "uint64_t uvec2"),
    FIXED("packInt2x16", "int i16vec2"),
    FIXED("packUint2x16", "uint u16vec2"),
    FIXED("packInt4x16", "int64_t i16vec4"),
    FIXED("packUint4x16", "uint64_t u16vec4"),
    FIXED("pack16", "int16_t i8vec2"),
    FIXED("pack16", "uint16_t u8vec2"),
    FIXED("pack32", "int i8vec4"),
    FIXED("pack32", "uint u8vec4"),
    FIXED("pack32", "int i16vec2"),
    FIXED("pack32", "uint u16vec2"),
    FIXED("pack64", "int64_t i16vec4"),
    FIXED("pack64", "uint64_t u16vec4"),
    FIXED("pack64", "int64_t ivec2"),
    FIXED("pack64", "uint64_t uvec2"),
    FIXED("unpackUnorm2x16", "vec2 uint"),
    FIXED("unpackSnorm2x16", "vec2 uint"),
    FIXED("unpackUnorm4x8", "vec4 uint"),
    FIXED("unpackSnorm4x8", "vec4 uint"),
    FIXED("unpackHalf2x16", "vec2 uint"),
    FIXED("unpackFloat2x16", "f16vec2 uint"),
    FIXED("unpackDouble2x32", "uvec2 double"),
    FIXED("unpackInt2x32", "ivec2 int64_t"),
    FIXED("unpackUint2x32", "uvec2 uint64_t"),
    FIXED("unpackInt2x16", "i16vec2 int"),
    FIXED("unpackUint2x16", "u16vec2 uint"),
    FIXED("unpackInt4x16", "i16vec4 int64_t"),
    FIXED("unpackUint4x16", "u16vec4 uint64_t"),
    FIXED("unpack8", "i8vec2 int16_t"),
    FIXED("unpack8", "u8vec2 uint16_t"),
    FIXED("unpack8", "i8vec4 int"),
    FIXED("unpack8", "u8vec4 uint"),
    FIXED("unpack16", "i16vec2 int"),
    FIXED("unpack16", "u16vec2 uint"),
    FIXED("unpack16", "i16vec4 int64_t"),
    FIXED("unpack16", "u16vec4 uint64_t"),
    FIXED("unpack32", "ivec2 int64_t"),
    FIXED("unpack32", "uvec2 uint64_t"),

    SUBGROUP("Elect", "bool", 0, FEATURE_COUNT),
    SUBGROUP("All", "bool bool", 0, FEATURE_SUBGROUP_VOTE),
    SUBGROUP("Any", "bool bool", 0, FEATURE_SUBGROUP_VOTE),
    SUBGROUP("AllEqual", "bool T", ALL, FEATURE_SUBGROUP_VOTE),
    SUBGROUP("Broadcast", "T T uint", ALL, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("BroadcastFirst", "T T", ALL, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("Ballot", "uvec4 bool", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("InverseBallot", "bool uvec4", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("BallotBitExtract", "bool uvec4 uint", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("BallotBitCount", "uint uvec4", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("BallotInclusiveBitCount", "uint uvec4", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("BallotExclusiveBitCount", "uint uvec4", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("BallotFindLSB", "uint uvec4", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("BallotFindMSB", "uint uvec4", 0, FEATURE_SUBGROUP_BALLOT),
    SUBGROUP("Shuffle", "T T uint", ALL, FEATURE_SUBGROUP_SHUFFLE),
    SUBGROUP("ShuffleXor", "T T uint", ALL, FEATURE_SUBGROUP_SHUFFLE),
    SUBGROUP("ShuffleUp", "T T uint", ALL, FEATURE_SUBGROUP_SHUFFLE_RELATIVE),
    SUBGROUP("ShuffleDown", "T T uint", ALL, FEATURE_SUBGROUP_SHUFFLE_RELATIVE),
    SUBGROUP("QuadBroadcast", "T T uint", ALL, FEATURE_SUBGROUP_QUAD),
    SUBGROUP("QuadSwapHorizontal", "T T", ALL, FEATURE_SUBGROUP_QUAD),
    SUBGROUP("QuadSwapVertical", "T T", ALL, FEATURE_SUBGROUP_QUAD),
    SUBGROUP("QuadSwapDiagonal", "T T", ALL, FEATURE_SUBGROUP_QUAD),
    REDUCES("Add", NUMBERS),
    REDUCES("Mul", NUMBERS),
    REDUCES("Min", NUMBERS),
    REDUCES("Max", NUMBERS),
    REDUCES("And", INTEGERS | BOOLS),
    REDUCES("Or", INTEGERS | BOOLS),
    REDUCES("Xor", INTEGERS | BOOLS),
    FIXED(NULL, ""),
};
// clang-format on

const BuiltinForm *first_form(const char *name) {
  for (const BuiltinForm *form = BUILTIN_FORMS; form->builtin.name; form++)
    if (strcmp(form->builtin.name, name) == 0)
      return form;
  return NULL;
}

const BuiltinForm *next_form(const BuiltinForm *form) {
  const char *next = form[1].builtin.name;
  return next && strcmp(next, form->builtin.name) == 0 ? form + 1 : NULL;
}

const Builtin *builtin_named(const char *name) {
  const BuiltinForm *form = first_form(name);
  return form ? &form->builtin : NULL;
}
