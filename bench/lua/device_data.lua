--- Makes inputs and digests on the device. None of it is timed, and none of it is combined.
local enki = require("enki")
local inputs = require("bench.lua.inputs")

local device_data = {}

local DISTRIBUTION_CODES = { uniform = 0, equal = 1, zipf = 2 }
-- Enough to fill a GPU; at a CPU device's sizes, it keeps loops far below lavapipe's cap.
local TALLY_CELLS = 1 << 16

local PRELUDE
do
  local path = assert(package.searchpath("bench.lua.inputs", package.path)):gsub("lua$", "glsl")
  local file <close> = assert(io.open(path))
  PRELUDE = file:read("a")
end

local compiled, owned = {}, {}
local accumulator

---@param source string May call what inputs.glsl defines.
---@return table kernel
function device_data.helper_kernel(source)
  compiled[source] = compiled[source] or enki.kernel(PRELUDE .. source, { combine = false })
  return compiled[source]
end

---@generic T
---@param resource T
---@return T resource It now lives until `free_all`.
function device_data.own(resource)
  owned[#owned + 1] = resource
  return resource
end

--- The time of a contended atomic depends on its address, so the runners of a case take turns at the same one.
---@param class table
---@param ... any The arguments of its `new`.
---@return table resource The same until `free_all`.
function device_data.accumulator(class, ...)
  accumulator = accumulator or device_data.own(class.new(...))
  return accumulator
end

function device_data.free_all()
  accumulator = nil
  while #owned > 0 do
    table.remove(owned):free()
  end
end

---@param job Job
---@return integer distribution As `word_at` takes it.
function device_data.distribution_code(job)
  return DISTRIBUTION_CODES[job.distribution]
end

---@param job Job
---@return string expression GLSL: which of the job's bins a `word` falls in.
function device_data.bin(job)
  return ("bin_of(word, %du)"):format(job.bins)
end

---@param job Job
---@param element_type string
---@param expression string GLSL, of the index `i` and its `word`.
---@return table vec
function device_data.generate(job, element_type, expression)
  local vec = device_data.own(enki.GpuVec.new(element_type, job.elements))
  local source = [=[
    kernel void generate(uniform int distribution, out %s element) {
      uint i = uint(space.index);
      uint word = word_at(i, distribution);
      element = %s(%s);
    }
  ]=]
  local generate = device_data.helper_kernel(source:format(element_type, element_type, expression))
  generate:run(job.elements, device_data.distribution_code(job), vec)
  return vec
end

---@param job Job
---@return table vec
function device_data.words(job)
  return device_data.generate(job, "uint", "word")
end

---@param job Job
---@param element_type? "float"|"double"
---@return table vec
function device_data.fractions(job, element_type)
  return device_data.generate(job, element_type or "float", "fraction_of(word)")
end

---@param job Job
---@return table vec
function device_data.side_floats(job)
  return device_data.generate(job, "float", "fraction_of(side_word_at(i))")
end

---Evaluates `term` for every `i` below `n`, in exact integers.
---@param n integer
---@param term string GLSL, of `i`, `n` and the parameters.
---@param parameters string Their declarations.
---@param ... any Their arguments.
---@return integer sum Modulo 2^64.
---@return integer largest
function device_data.tally(n, term, parameters, ...)
  local source = [=[
    kernel void tally(uniform uint n, atomic uint64_t total, atomic uint64_t largest, %s) {
      uint64_t own_total = uint64_t(0), own_largest = uint64_t(0);
      for (uint i = uint(space.index); i < n; i += uint(space.size.x)) {
        uint64_t term = uint64_t(%s);
        own_total += term;
        own_largest = max(own_largest, term);
      }
      total.fetch_add(own_total);
      largest.fetch_max(own_largest);
    }
  ]=]
  local total <close> = enki.GpuAtomic.new("uint64_t", 0)
  local largest <close> = enki.GpuAtomic.new("uint64_t", 0)
  local tally = device_data.helper_kernel(source:format(parameters, term))
  tally:run(math.min(n, TALLY_CELLS), n, total, largest, ...)
  return total:get(), largest:get()
end

---@param job Job
---@param term string GLSL, of `i`, `n` and the input's `WORD` at `i`.
---@return integer sum
---@return integer largest
function device_data.tally_input(job, term)
  local expanded = term:gsub("WORD", "word_at(i, distribution)")
  return device_data.tally(
    job.elements,
    expanded,
    "uniform int distribution",
    device_data.distribution_code(job)
  )
end

---@param vec table Of floats in [0, 1).
---@return number[] result Their mean alone.
function device_data.mean_fraction(vec)
  return { device_data.tally(#vec, "v[i] * 16777216.0", "in float v[]", vec) * inputs.FRACTION_STEP / #vec }
end

---Runs `updates` as written, for every index of the input, on integers that start at zero.
---@param job Job
---@param integer_type string
---@param count integer
---@param updates string GLSL statements, of the index `i`, its `word`, the `distribution` and the atomic `sums`.
---@return table sums
function device_data.exact_sums(job, integer_type, count, updates)
  local source = [=[
    kernel void add_exactly(uniform int distribution, atomic %s sums[]) {
      uint i = uint(space.index);
      uint word = word_at(i, distribution);
      %s
    }
  ]=]
  local sums = device_data.own(enki.GpuAtomicVec.new(integer_type, count))
  local add_exactly = device_data.helper_kernel(source:format(integer_type, updates))
  add_exactly:run(job.elements, device_data.distribution_code(job), sums)
  return sums
end

---@param term string GLSL, of `i` and the vec's `words`.
---@return fun(vec: table): integer digest For a vec of 4-byte scalars.
local function digest_by(term)
  return function(vec)
    local words = vec:view("uint")
    return (device_data.tally(#words, term, "in uint words[]", words))
  end
end

device_data.ordered_digest = digest_by("uint64_t(words[i]) * position_weight(i)")
device_data.unordered_digest = digest_by("scramble(words[i])")
device_data.count_descents = digest_by("words[max(i, 1u) - 1u] > words[i] ? 1u : 0u")

return device_data
