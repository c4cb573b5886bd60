--- The names that a kernel can use without declaring them.
local types = require("enki.types")
local words = require("enki.compiler.words")

local builtins = {}

local T = types.named

--- GLSL functions that pass through unchanged.
builtins.FUNCTIONS = words([[
  radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt
  inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix step smoothstep isnan
  isinf fma frexp ldexp length distance dot cross normalize faceforward reflect refract matrixCompMult
  outerProduct transpose determinant inverse lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual
  any all not uaddCarry usubBorrow umulExtended imulExtended bitfieldExtract bitfieldInsert bitfieldReverse
  bitCount findLSB findMSB floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat doubleBitsToInt64
  doubleBitsToUint64 int64BitsToDouble uint64BitsToDouble packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8
  unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 packHalf2x16 unpackHalf2x16 packDouble2x32
  unpackDouble2x32 packInt2x32 packUint2x32 unpackInt2x32 unpackUint2x32 packInt2x16 packUint2x16 unpackInt2x16
  unpackUint2x16 packInt4x16 packUint4x16 unpackInt4x16 unpackUint4x16 pack16 pack32 pack64 unpack8 unpack16
  unpack32
]])

builtins.SUBGROUP_FUNCTIONS = words([[
  subgroupElect subgroupAll subgroupAny subgroupAllEqual subgroupBroadcast subgroupBroadcastFirst subgroupBallot
  subgroupInverseBallot subgroupBallotBitExtract subgroupBallotBitCount subgroupBallotInclusiveBitCount
  subgroupBallotExclusiveBitCount subgroupBallotFindLSB subgroupBallotFindMSB subgroupShuffle subgroupShuffleXor
  subgroupShuffleUp subgroupShuffleDown subgroupQuadBroadcast subgroupQuadSwapHorizontal subgroupQuadSwapVertical
  subgroupQuadSwapDiagonal
]])
for operation in pairs(words("Add Mul Min Max And Or Xor")) do
  for _, kind in ipairs({ "", "Inclusive", "Exclusive", "Clustered" }) do
    builtins.SUBGROUP_FUNCTIONS["subgroup" .. kind .. operation] = true
  end
end

--- The positions of the `out` parameters of GLSL's functions.
builtins.OUTPUTS = {
  modf = { [2] = true },
  frexp = { [2] = true },
  uaddCarry = { [3] = true },
  usubBorrow = { [3] = true },
  umulExtended = { [3] = true, [4] = true },
  imulExtended = { [3] = true, [4] = true },
}

---@class enki.BuiltinValue
---@field glsl string in terms of shaders/space.glsl
---@field type enki.Type
---@field is_tile_size? boolean a constant, where the kernel fixes its tile
---@field trait? "tiled"|"subgroups"

--- The fields of `space`.
---@type table<string, enki.BuiltinValue>
builtins.SPACE = {
  x = { glsl = "enki_position.x", type = T.int },
  y = { glsl = "enki_position.y", type = T.int },
  z = { glsl = "enki_position.z", type = T.int },
  index = { glsl = "enki_index", type = T.int },
  size = { glsl = "enki_size", type = T.ivec3 },
  cell = { glsl = "enki_cell_in_tile(enki_lane)", type = T.ivec3, trait = "tiled" },
  tile = { glsl = "enki_tile_at(enki_group)", type = T.ivec3, trait = "tiled" },
  tile_size = { glsl = "enki_tile_size", type = T.ivec3, trait = "tiled", is_tile_size = true },
  cell_index = { glsl = "int(enki_lane)", type = T.int, trait = "tiled" },
  tile_index = { glsl = "int(enki_group)", type = T.int, trait = "tiled" },
}

--- The methods of `space`.
builtins.IN_BOUNDS = {
  in_bounds = "enki_inside",
  in_bounds_x = "(uint(enki_position.x) < uint(enki_size.x))",
  in_bounds_y = "(uint(enki_position.y) < uint(enki_size.y))",
  in_bounds_z = "(uint(enki_position.z) < uint(enki_size.z))",
}

--- GLSL's own variables. Workgroups are really flat, so the ones that describe them are worked out.
---@type table<string, enki.BuiltinValue>
builtins.VARIABLES = {
  gl_GlobalInvocationID = { glsl = "uvec3(enki_position)", type = T.uvec3, trait = "tiled" },
  gl_LocalInvocationID = { glsl = "uvec3(enki_cell_in_tile(enki_lane))", type = T.uvec3, trait = "tiled" },
  gl_LocalInvocationIndex = { glsl = "enki_lane", type = T.uint, trait = "tiled" },
  gl_WorkGroupID = { glsl = "uvec3(enki_tile_at(enki_group))", type = T.uvec3, trait = "tiled" },
  gl_WorkGroupSize = { glsl = "uvec3(enki_tile_size)", type = T.uvec3, trait = "tiled", is_tile_size = true },
  gl_NumWorkGroups = { glsl = "enki_tile_counts()", type = T.uvec3, trait = "tiled" },
  gl_SubgroupID = { glsl = "enki_subgroup", type = T.uint, trait = "subgroups" },
  gl_NumSubgroups = { glsl = "enki_subgroups", type = T.uint, trait = "subgroups" },
  gl_SubgroupSize = { glsl = "enki_subgroup_size", type = T.uint, trait = "subgroups" },
  gl_SubgroupInvocationID = { glsl = "gl_SubgroupInvocationID", type = T.uint, trait = "subgroups" },
}
for relation in pairs(words("Eq Ge Gt Le Lt")) do
  local name = "gl_Subgroup" .. relation .. "Mask"
  builtins.VARIABLES[name] = { glsl = name, type = T.uvec4, trait = "subgroups" }
end

--- The constants of GL_KHR_memory_scope_semantics.
builtins.CONSTANTS = {
  gl_ScopeDevice = 1,
  gl_ScopeWorkgroup = 2,
  gl_ScopeSubgroup = 3,
  gl_ScopeInvocation = 4,
  gl_ScopeQueueFamily = 5,
  gl_SemanticsRelaxed = 0,
  gl_SemanticsAcquire = 0x2,
  gl_SemanticsRelease = 0x4,
  gl_SemanticsAcquireRelease = 0x8,
  gl_SemanticsMakeAvailable = 0x2000,
  gl_SemanticsMakeVisible = 0x4000,
  gl_SemanticsVolatile = 0x8000,
  gl_StorageSemanticsNone = 0,
  gl_StorageSemanticsBuffer = 0x40,
  gl_StorageSemanticsShared = 0x100,
  gl_StorageSemanticsImage = 0x800,
}

--- Barriers and fences: who waits for whom, and among whom memory is ordered.
---@type table<string, { waits: string?, orders: string? }>
builtins.SYNCHRONIZERS = {
  barrier = { waits = "tile" },
  controlBarrier = {},
  subgroupBarrier = { waits = "subgroup" },
  memoryBarrier = { orders = "device" },
  memoryBarrierBuffer = { orders = "device" },
  memoryBarrierShared = { orders = "tile" },
  groupMemoryBarrier = { orders = "tile" },
  subgroupMemoryBarrier = { orders = "subgroup" },
  subgroupMemoryBarrierBuffer = { orders = "subgroup" },
  subgroupMemoryBarrierShared = { orders = "subgroup" },
}

---@class enki.Operation
---@field operands integer
---@field types "any"|"numbers"|"integers"
---@field family? string operations of one family commute
---@field negates? boolean
---@field glsl? string its other spelling

---@type table<string, enki.Operation>
builtins.ATOMICS = {
  load = { operands = 0, types = "any", glsl = "atomicLoad" },
  store = { operands = 1, types = "any", glsl = "atomicStore" },
  exchange = { operands = 1, types = "any", glsl = "atomicExchange" },
  compare_exchange = { operands = 2, types = "any", glsl = "atomicCompSwap" },
  fetch_update = { operands = 1, types = "any" },
  fetch_add = { operands = 1, types = "numbers", family = "add", glsl = "atomicAdd" },
  fetch_sub = { operands = 1, types = "numbers", family = "add", negates = true },
  fetch_min = { operands = 1, types = "numbers", family = "min", glsl = "atomicMin" },
  fetch_max = { operands = 1, types = "numbers", family = "max", glsl = "atomicMax" },
  fetch_and = { operands = 1, types = "integers", family = "and", glsl = "atomicAnd" },
  fetch_or = { operands = 1, types = "integers", family = "or", glsl = "atomicOr" },
  fetch_xor = { operands = 1, types = "integers", family = "xor", glsl = "atomicXor" },
  inc = { operands = 0, types = "integers", family = "add" },
  dec = { operands = 0, types = "integers", family = "add", negates = true },
}

--- From GLSL's spelling of an atomic operation to enki's.
---@type table<string, string>
builtins.GLSL_ATOMICS = {}
for name, operation in pairs(builtins.ATOMICS) do
  if operation.glsl then
    builtins.GLSL_ATOMICS[operation.glsl] = name
  end
end

builtins.ORDERINGS = {
  Relaxed = {},
  Acquire = { acquires = true },
  Release = { releases = true },
  AcqRel = { acquires = true, releases = true },
}

return builtins
