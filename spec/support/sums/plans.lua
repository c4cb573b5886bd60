-- How sums run. A plan has its `parameters`, and a `body` around the container's statement, ADD.
-- `start(xs, keys)` returns the space and the arguments. The number of terms is a multiple of BLOCK.
local device = require("spec.support.device")
local enki = require("enki")

local BLOCK = require("spec.support.sums.rows").BLOCK

local function per_cell(xs, keys)
  return #xs, xs, keys
end

local function in_rows(xs, keys)
  return enki.Space.gpu_xy(#xs // BLOCK, BLOCK), xs, keys
end

-- Spans of every length from none to `longest`, or to an eighth of the terms.
local function in_spans(longest)
  return function(xs, keys)
    local spans, at = {}, 0
    while at < #xs do
      local last = math.min(#xs, at + math.random(0, math.min(longest, #xs // 8)))
      spans[#spans + 1], at = string.pack("<i4i4", at, last), last
    end
    return #spans, xs, keys, enki.GpuVec.from_bytes("ivec2", table.concat(spans))
  end
end

local function sized_by_queue(xs, keys)
  local queue = enki.GpuQueue.new(xs:type(), #xs + 1000):write(xs)
  return queue, queue, keys
end

local function sized_by_atomic(xs, keys)
  return enki.GpuAtomic.new("uint", #xs), xs, keys
end

local CELL, WHOLE = "in X x, in uint key", "in X xs[], in uint keys[]"
local ONCE, FETCHED = "int at = space.index; ADD", "X x = xs[at]; uint key = keys[at]; ADD"
local SPAN = "for (int at = span.x; at < span.y; at++) { " .. FETCHED .. " }"

return {
  { name = "many cells", parameters = CELL, body = ONCE, start = per_cell },
  { name = "few cells", parameters = CELL, body = ONCE, start = per_cell, is_few = true },
  {
    name = "two dimensions",
    parameters = WHOLE,
    body = "int at = space.x * BLOCK + space.y; " .. FETCHED,
    start = in_rows,
  },
  {
    name = "tiles",
    globals = "shared int first;",
    parameters = CELL,
    body = [=[
      if (space.cell_index == 0) first = space.index;
      barrier();
      int at = first + space.cell_index;
      if (space.in_bounds()) { ADD }
    ]=],
    start = per_cell,
  },
  {
    name = "a loop of known length",
    parameters = WHOLE,
    body = "for (int i = 0; i < BLOCK; i++) { int at = space.index * BLOCK + i; " .. FETCHED .. " }",
    start = function(xs, keys)
      return #xs // BLOCK, xs, keys
    end,
  },
  { name = "short loops", parameters = WHOLE .. ", in ivec2 span", body = SPAN, start = in_spans(12) },
  {
    name = "an ordering on another atomic",
    parameters = CELL .. ", atomic uint done",
    body = ONCE .. " if (at % 64 == 0) done.inc(Ordering.Release);",
    start = function(xs, keys)
      return #xs, xs, keys, enki.GpuAtomic.new("uint")
    end,
  },
  {
    name = "run_debug",
    parameters = CELL .. ", out int marks[]",
    body = ONCE .. " if (at < marks.length()) marks[at] = at;",
    start = function(xs, keys)
      return #xs, xs, keys, enki.GpuVec.new("int", 100)
    end,
    method = "run_debug",
  },
  { name = "a queue as the space", parameters = CELL, body = ONCE, start = sized_by_queue },
  {
    name = "an atomic as the space",
    parameters = WHOLE,
    body = "int at = space.index; " .. FETCHED,
    start = sized_by_atomic,
  },
  { name = "emulate = true", parameters = CELL, body = ONCE, start = per_cell, emulate = true },
  {
    name = "long loops",
    parameters = WHOLE .. ", in ivec2 span",
    body = SPAN,
    start = in_spans(device.IS_FAST and 20000 or 1500),
  },
  { name = "sorted keys", parameters = CELL, body = ONCE, start = per_cell, is_sorted = true },
}
