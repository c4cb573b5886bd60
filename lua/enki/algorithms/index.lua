--- The methods that read a vec as indices.
local check = require("enki.check")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local memoize = require("enki.memoize")
local types = require("enki.types")

local index = {}

---@param what string
---@param element enki.Type
local function check_integers(what, element)
  if not types.is_integer(element) then
    local hint = element.number == "bool"
        and 'to take those that are flagged, use v:filter("flag", {flag = flags})'
      or 'convert them with :map("x", "int")'
    errors.raise("argument", ("%s must be integers, not %s"):format(what, element.name), hint)
  end
end

local take_for = memoize(function(carrier)
  return embedded.fused("algorithms/take", { ELEMENT = carrier })
end)

---@param vec enki.GpuVec
---@param indices enki.GpuVec
---@return enki.GpuVec
function index.take(vec, indices)
  local element = check.vec("take", vec)
  check_integers("the indices of take", check.other_vec("take", "indices", indices))
  local carrier = types.carrier(element)
  local elements <close> = vec:view(carrier)
  local chain <close>, source, cells = core.chain_of(indices, nil, true)
  local kernel = take_for(carrier)(chain, source)
  local taken = core.uninitialized_vec(element, cells)
  local pieces <close> = taken:view(carrier)
  kernel:run(cells, chain, elements, pieces)
  return taken
end

local bincount_for = memoize(function(total)
  return embedded.fused("algorithms/bincount", { TOTAL = total })
end)

---@param vec enki.GpuVec
---@param bin_count integer
---@param weights? enki.GpuVec
---@return enki.GpuVec
function index.bincount(vec, bin_count, weights)
  check_integers("the elements that bincount counts", check.vec("bincount", vec))
  bin_count = check.count("bincount's number of bins", bin_count)
  local total = common.total_of_weights("bincount", weights)
  local chain <close>, source, cells = core.chain_of(vec, weights)
  local kernel = bincount_for(total)(chain, source)
  local bins = core.classes.GpuVec.constructors.new(total, bin_count)
  kernel:run(cells, chain, bins)
  return bins
end

return index
