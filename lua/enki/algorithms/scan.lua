--- Exclusive prefix sums, as shaders/algorithms/scan_stretches.glsl describes for a GPU, and scan_runs.glsl for a CPU.
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local memoize = require("enki.memoize")
local types = require("enki.types")

-- Quads for each cell: on a GPU, and on a CPU, where a longer run of floats would lose accuracy.
local ROWS, RUN = 4, 32
-- The most totals of tiles that a lane adds up.
local TILES_FOR_A_LANE = 8

--- Takes the number of quads, with a partial one; and the whole quads and the rest, of the data and then of its sums.
---@alias enki.ScanRunner fun(count: integer, quads: enki.GpuVec, rest: enki.GpuVec, ...: enki.GpuVec)

---@type fun(vec: enki.GpuVec): enki.GpuVec
local scan

---@param define table<string, any>
---@return enki.ScanRunner
local function by_stretches(define)
  local lanes, subgroups = common.tile()
  local threads, few_tiles = lanes * subgroups, lanes * TILES_FOR_A_LANE
  define.LANES, define.LANE_BITS, define.SUBGROUPS = lanes, common.log2_up(lanes), subgroups
  define.ROWS, define.TILES_FOR_A_LANE, define.PAIR = ROWS, TILES_FOR_A_LANE, types.vector(define.SUM, 2)
  local total_stretches, scan_stretches, total_tiles, scan_tiles =
    embedded("algorithms/scan_stretches", define)
  return function(count, quads, rest, quad_sums, rest_sums)
    local tiles = common.groups(count, threads * ROWS)
    if tiles <= 1 then
      -- The first tile reads no totals, so any vec of their type will do.
      scan_tiles:run_unchecked(tiles * threads, quads, rest, rest, quad_sums, rest_sums)
      return
    end
    local totals <close> =
      core.uninitialized_vec(define.SUM, tiles <= few_tiles and tiles or tiles * subgroups)
    core.flow(function()
      if tiles <= few_tiles then
        total_tiles:run_unchecked(tiles * threads, quads, totals)
        scan_tiles:run_unchecked(tiles * threads, quads, rest, totals, quad_sums, rest_sums)
      else
        total_stretches:run_unchecked(tiles * threads, quads, totals)
        local starts <close> = scan(totals)
        scan_stretches:run_unchecked(tiles * threads, quads, rest, starts, quad_sums, rest_sums)
      end
    end)
  end
end

---@param define table<string, any>
---@return enki.ScanRunner
local function by_runs(define)
  define.RUN = RUN
  local total_runs, scan_runs = embedded("algorithms/scan_runs", define)
  return function(count, quads, rest, quad_sums, rest_sums)
    local runs = common.groups(count, RUN)
    local totals <close> = core.uninitialized_vec(define.SUM, runs > 1 and runs or 0)
    core.flow(function()
      total_runs(quads, totals)
      local starts <close> = runs > 1 and scan(totals) or totals
      scan_runs:run_unchecked(runs, quads, rest, totals, starts, quad_sums, rest_sums)
    end)
  end
end

---@type fun(sum: enki.Type): enki.ScanRunner, enki.Type
local runner_for = memoize(function(sum)
  local define = sum.number == "float" and common.describe_bits(sum) or {}
  define.SUM, define.QUAD, define.WORDS =
    sum, types.vector(sum, 4), define.WORD and types.vector(define.WORD, 4)
  return (common.device().kind == "cpu" and by_runs or by_stretches)(define), define.QUAD
end)

function scan(vec)
  local element = common.number(vec, "scan")
  local sum = common.widened(element)
  local widened <close> = sum ~= element and vec:map("x", sum.name) or nil
  local run, quad = runner_for(sum)
  local data, length = widened or vec, #vec
  local sums = core.uninitialized_vec(sum, length)
  local quads <close>, rest = common.split_in_fours(data, quad)
  local _ <close> = rest
  local quad_sums <close>, rest_sums = common.split_in_fours(sums, quad)
  local _ <close> = rest_sums
  run(common.groups(length, 4), quads, rest, quad_sums, rest_sums)
  return sums
end

return scan
