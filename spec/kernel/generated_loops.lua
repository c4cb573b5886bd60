-- Loops over an array, put together from parts. Each part has its GLSL, and beside it a model in plain Lua.
-- In the GLSL, T is the counter's type. The model takes an `input` with the kernel's uniforms, `cell` and `length`.
local model = require("spec.numbers.model")

local generated_loops = {}

generated_loops.CELLS = 11

local function span(first, last, step)
  local values = {}
  for i = first, last, step or 1 do
    values[#values + 1] = i
  end
  return values
end

-- The counter's values, for a loop whose body starts by turning i into `change(i)`.
local function changed_span(input, change)
  local values, i = {}, input.from
  while i < input.to do
    values[#values + 1] = change(i)
    i = change(i) + 1
  end
  return values
end

local function nested(input, inner)
  local rows = {}
  for row = input.from, input.to - 1 do
    rows[#rows + 1] = inner(row)
  end
  return table.unpack(rows)
end

-- Where each cell's row starts, as in a sparse matrix. Some rows are empty.
function generated_loops.row_start(input, cell)
  return input.from + (input.to - input.from) * cell * cell // (generated_loops.CELLS * generated_loops.CELLS)
end

-- The model returns the values that BODY sees in `i`: a list for each run of the innermost loop.
-- stylua: ignore
local LOOPS = {
  { "for (T i = from; i < to; i++) { BODY }", function(p) return span(p.from, p.to - 1) end },
  { "for (T i = from; i <= to; ++i) { BODY }", function(p) return span(p.from, p.to) end },
  { "for (T i = from; i != to; i++) { BODY }", function(p) return span(p.from, p.to - 1) end, needs_order = true },
  { "for (T i = to; i > from; i--) { BODY }", function(p) return span(p.to, p.from + 1, -1) end },
  { "for (T i = to; i-- > from;) { BODY }", function(p) return span(p.to - 1, p.from, -1) end },
  { "for (T i = from; to > i; i += T(3)) { BODY }", function(p) return span(p.from, p.to - 1, 3) end },
  { "for (T i = from; i <= to; i += stride) { BODY }", function(p) return span(p.from, p.to, p.stride) end },
  { "for (T i = to + stride; i >= from + stride; i -= stride) { BODY }",
    function(p) return span(p.to + p.stride, p.from + p.stride, -p.stride) end },
  { "for (T i = from + cell; i < to; i++) { BODY }", function(p) return span(p.from + p.cell, p.to - 1) end },
  { "T i = from; while (i < to) { i++; BODY }", function(p) return span(p.from + 1, p.to) end },
  { "T i = from; do { BODY } while (++i < to);", function(p) return span(p.from, math.max(p.from, p.to - 1)) end },
  { "for (T i = from; i < to; i++) { if (i % T(4) == T(3)) i += T(2); BODY }",
    function(p) return changed_span(p, function(i) return i % 4 == 3 and i + 2 or i end) end },
  { "for (T i = from; i < to; i++) { double_up(i); BODY }",
    function(p) return changed_span(p, function(i) return 2 * i end) end },
  { "T end = to; for (T i = from; i < end; i++) { if (i == from) end += T(2); BODY }",
    function(p) return span(p.from, p.from < p.to and p.to + 1 or -1) end },
  { "for (T row = from; row < to; row++) for (T k = T(0); k < T(3); k++) { T i = row * T(3) + k; BODY }",
    function(p) return nested(p, function(row) return span(3 * row, 3 * row + 2) end) end },
  { "for (T row = from; row < to; row++) for (T i = row; i <= to; i++) { BODY }",
    function(p) return nested(p, function(row) return span(row, p.to) end) end },
  { "for (T i = T(starts[cell]); i < T(starts[cell + T(1)]); i++) { BODY }",
    function(p) return span(generated_loops.row_start(p, p.cell), generated_loops.row_start(p, p.cell + 1) - 1) end },
}

-- `shift` is added to each, to put it where a trial wants it.
-- stylua: ignore
local INDICES = {
  { "i", function(_, i) return i end },
  { "i * scale + cell", function(p, i) return i * p.scale + p.cell end, is_scaled = true },
  { "to - i", function(p, i) return p.to - i end },
  { "cell * to + i * T(2)", function(p, i) return p.cell * p.to + i * 2 end },
  { "i * scale", function(p, i) return i * p.scale end, is_scaled = true },
  { "i * (to - i)", function(p, i) return i * (p.to - i) end },
  { "(i + cell) / T(2)", function(p, i) return (i + p.cell) // 2 end },
}

local function is_below(input, a, b)
  if input.type.signed then
    return a < b
  end
  return math.ult(a, b)
end

local function least(input, a, b)
  return is_below(input, a, b) and a or b
end

local function remainder(input, a, b)
  return input.type.signed and math.fmod(a, b) or ((a >> 1) % b * 2 + (a & 1)) % b
end

-- The model returns the index to use, or what the cell does instead. `n` is the array's length.
-- stylua: ignore
local GUARDS = {
  { "", function(_, at) return at end },
  { "if (at >= T(0) && at < n)", function(p, at) return at >= 0 and at < p.length and at or "continue" end },
  { "if (at <= n)", function(p, at) return is_below(p, p.length, at) and "continue" or at end },
  { "", function(_, at) return at end },
  { "at = clamp(at, T(0), n);", function(p, at) return is_below(p, at, 0) and 0 or least(p, at, p.length) end },
  { "at = min(at, n - T(1));", function(p, at) return least(p, at, p.length - 1) end },
  { "if (at >= n) break;", function(p, at) return is_below(p, at, p.length) and at or "break" end },
  { "", function(_, at) return at end },
  { "at %= n;", function(p, at) return remainder(p, at, p.length) end },
  { "at &= T(7);", function(_, at) return at & 7 end },
  { "if (i == T(6)) return;", function(_, at, i) return i == 6 and "return" or at end },
  { "if (i % T(4) == T(0)) continue;", function(_, at, i) return i % 4 == 0 and "continue" or at end },
  { "if (sum % 5u == 1u) break;", function(_, at, _, sum) return sum % 5 == 1 and "break" or at end },
}

-- The offsets from `at` that are read, and what is done to the element at `at`.
local ACCESSES = {
  { "sum = sum * 31u + xs[at];", reads = { 0 }, parameter = "in uint xs[]" },
  { "sum = sum * 31u + element(xs, at);", reads = { 0 }, parameter = "in uint xs[]" },
  {
    "{ sum = sum * 31u + xs[at + T(1)]; sum = sum * 31u + xs[at]; }",
    reads = { 1, 0 },
    parameter = "in uint xs[]",
  },
  { "xs[at].fetch_add(1000u);", reads = {}, parameter = "atomic uint xs[]", adds = 1000 },
  { "xs[at] = 7u;", reads = {}, parameter = "inout uint xs[]", stores = 7 },
}

local COUNTER_TYPES = { "int", "uint", "int64_t", "int", "uint64_t", "int" }

local SOURCE = [=[
  void double_up(inout T i) { i += i; }
  uint element(in uint xs[], T at) { return xs[at]; }
  kernel void f(uniform T from, uniform T to, uniform T stride, uniform T scale, uniform T shift, in int starts[],
                %s, inout uint sum) {
    T cell = T(space.index), n = T(xs.length());
    %s
  }
]=]

---@class GeneratedLoop
local Loop = {}
Loop.__index = Loop

-- The lists' lengths share no factor, so successive seeds bring every part, and pair them differently.
function generated_loops.new(seed)
  local function pick(parts)
    return parts[seed % #parts + 1]
  end
  local loop = setmetatable({
    type = model.named[pick(COUNTER_TYPES)],
    header = pick(LOOPS),
    index = pick(INDICES),
    guard = pick(GUARDS),
    access = pick(ACCESSES),
  }, Loop)
  local body = ("T at = %s + shift; %s %s"):format(loop.index[1], loop.guard[1], loop.access[1])
  loop.text = loop.header[1]:gsub("BODY", { BODY = body })
  loop.source = SOURCE:format(loop.access.parameter, loop.text)
  return loop
end

-- The least and the greatest index that any cell's counter leads to, before `shift` and the guard.
function Loop:reach(input)
  local low, high
  for cell = 0, generated_loops.CELLS - 1 do
    input.cell = cell
    for _, values in ipairs({ self.header[2](input) }) do
      for _, i in ipairs(values) do
        local at = self.index[2](input, i)
        low, high = math.min(low or at, at), math.max(high or at, at)
      end
    end
  end
  return low or 0, high or 0
end

-- Runs one cell on the Lua list `xs`. Returns its sum, and the index of its first fault if it has one.
function Loop:run_cell(input, xs)
  local sum, first_fault = 0, nil
  local function is_inside(at)
    local inside = at >= 0 and at < input.length
    first_fault = first_fault or not inside and at or nil
    return inside
  end
  input.type = self.type

  for _, values in ipairs({ self.header[2](input) }) do
    for _, i in ipairs(values) do
      local at = self.guard[2](input, model.wrap(self.type, self.index[2](input, i) + input.shift), i, sum)
      if at == "return" then
        return sum, first_fault
      elseif at == "break" then
        break
      elseif at ~= "continue" then
        for _, offset in ipairs(self.access.reads) do
          local read_at = model.wrap(self.type, at + offset)
          sum = (sum * 31 + (is_inside(read_at) and xs[read_at + 1] or 0)) & 0xffffffff
        end
        if #self.access.reads == 0 and is_inside(at) then
          xs[at + 1] = self.access.stores or xs[at + 1] + self.access.adds
        end
      end
    end
  end
  return sum, first_fault
end

return generated_loops
