--- Exclusive prefix sums, as shaders/algorithms/scan_rows.glsl describes.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local types = require("enki.types")

local ROWS = 4

--- Views of the whole quads of a vec, and of what is left over.
---@param vec enki.GpuVec
---@param quad enki.Type
---@return enki.GpuVec, enki.GpuVec
local function split(vec, quad)
  local whole <close> = vec:slice(1, #vec - #vec % 4)
  return whole:view(quad.name), vec:slice(#whole + 1)
end

---@param vec enki.GpuVec
---@param sum enki.Type
---@return enki.GpuVec
local function scan_wide(vec, sum)
  local lanes, subgroups = common.tile()
  local quad, threads = types.vector(sum, 4), lanes * subgroups
  local define = sum.number == "float" and common.describe_bits(sum) or {}
  define.SUM, define.QUAD, define.LANES, define.SUBGROUPS, define.ROWS = sum, quad, lanes, subgroups, ROWS
  define.WORDS, define.LANE_BITS = define.WORD and types.vector(define.WORD, 4), common.log2_up(lanes)
  local total_tiles, scan_tiles =
    embedded(sum.number == "float" and "algorithms/scan_floats" or "algorithms/scan_integers", define)
  local tiles, sums = common.groups(#vec, threads * ROWS * 4), core.uninitialized_vec(sum, #vec)
  local totals <close> = core.uninitialized_vec(sum, tiles > 1 and tiles or 0)
  local quads, rest = split(vec, quad)
  local quad_sums, rest_sums = split(sums, quad)
  core.flow(function()
    total_tiles:run_unchecked(#totals * threads, quads, rest, totals)
    local starts <close> = tiles > 1 and scan_wide(totals, sum) or totals
    scan_tiles:run_unchecked(tiles * threads, quads, rest, starts, quad_sums, rest_sums)
  end)
  -- A view left to the collector would keep its vec's memory past :free().
  for _, view in ipairs({ quads, rest, quad_sums, rest_sums }) do
    view:free()
  end
  return sums
end

---@param vec enki.GpuVec
---@return enki.GpuVec
return function(vec)
  local element = common.number(vec, "scan")
  local sum = common.widened(element)
  local widened <close> = sum ~= element and vec:map("x", sum.name) or nil
  return scan_wide(widened or vec, sum)
end
