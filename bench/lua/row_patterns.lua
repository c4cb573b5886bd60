--- Square sparse patterns in compressed rows, which also serve as graphs. Each element is a function of its index,
--- so a reference need not build the whole. cuda/row_patterns.cuh gives the same numbers.
---
--- Row `r` has the entries from `start_at(r)` to just below `start_at(r + 1)`: 1 to 31 of them, 16 on average.
--- Scattered columns fall anywhere. Banded ones rise strictly along a row, within 128 columns around the diagonal.
local device_data = require("bench.lua.device_data")
local inputs = require("bench.lua.inputs")
local loop_data = require("bench.lua.loop_data")

local row_patterns = {}

local MEAN_LENGTH, BAND = 16, 128

local DEFINITIONS = ([=[
  const int MEAN_LENGTH = %d, BAND = %d;

  int draw(int i, int bound) { return int(scramble(uint(i)) %% uint(bound)); }
  int start_at(int row) { return MEAN_LENGTH * row + draw(row, MEAN_LENGTH); }
  int length_at(int row) { return start_at(row + 1) - start_at(row); }

  int banded_column_at(int entry, int rows) {
    int row = entry / MEAN_LENGTH;
    if (entry < start_at(row)) row--;
    int gap = BAND / length_at(row);
    return clamp(row - BAND / 2, 0, rows - BAND) + (entry - start_at(row)) * gap + draw(entry, gap);
  }
]=]):format(MEAN_LENGTH, BAND)

---@param i integer
---@param bound integer
---@return integer
local function draw(i, bound)
  return inputs.scramble(i) % bound
end

---@param row integer From 0.
---@return integer entry From 0.
local function start_at(row)
  return MEAN_LENGTH * row + draw(row, MEAN_LENGTH)
end
row_patterns.start_at = start_at

---@param row integer
---@return integer
function row_patterns.length_at(row)
  return start_at(row + 1) - start_at(row)
end

---@param entry integer
---@param rows integer
---@return integer
function row_patterns.scattered_column_at(entry, rows)
  return draw(entry, rows)
end

---@param entry integer
---@param rows integer At least 128.
---@return integer
function row_patterns.banded_column_at(entry, rows)
  local row = entry // MEAN_LENGTH
  if entry < start_at(row) then
    row = row - 1
  end
  local gap = BAND // row_patterns.length_at(row)
  return math.min(math.max(row - BAND // 2, 0), rows - BAND)
    + (entry - start_at(row)) * gap
    + draw(entry, gap)
end

---@param count integer
---@param rows integer
---@param expression string GLSL, of `i` and `rows`.
---@return table vec Of `int`.
local function tabulate(count, rows, expression)
  local source = [=[
    kernel void tabulate(uniform int rows, out int element) {
      int i = space.index;
      element = %s;
    }
  ]=]
  local vec = loop_data.zeros("int", count)
  device_data.helper_kernel(DEFINITIONS .. source:format(expression)):run(count, rows, vec)
  return vec
end

---@param rows integer
---@return table vec Of `start_at`, with one more element for the last row's end.
function row_patterns.starts(rows)
  return tabulate(rows + 1, rows, "start_at(i)")
end

---@param rows integer
---@return table vec Of `length_at`.
function row_patterns.lengths(rows)
  return tabulate(rows, rows, "length_at(i)")
end

---@param rows integer
---@return table vec Of `scattered_column_at`.
function row_patterns.scattered_columns(rows)
  return tabulate(start_at(rows), rows, "draw(i, rows)")
end

---@param rows integer
---@return table vec Of `banded_column_at`.
function row_patterns.banded_columns(rows)
  return tabulate(start_at(rows), rows, "banded_column_at(i, rows)")
end

return row_patterns
