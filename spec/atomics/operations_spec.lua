local device = require("spec.support.device")
local enki = require("enki")
local model = require("spec.atomics.model")
local support = require("spec.support")

local list = support.list

local TILE, SLOTS = 128, 4
local TILES = device.IS_FAST and 32 or 8
local CELLS = TILE * TILES

local function call_of(operation)
  local operands = operation.name == "compare_exchange" and "expected, desired"
    or operation.name == "fetch_update" and "update, x"
    or operation.operands == 1 and "x"
    or ""
  return ("%s(%s)"):format(operation.name, operands)
end

-- Each operation has an array of its own, since what else a kernel does to an array decides how it is emulated.
local function source_of(of, scope, operations)
  local shared, parameters, before, during, after = {}, {}, {}, {}, {}
  for i, operation in ipairs(operations) do
    local function expand(text)
      return (text:gsub("@", i))
    end
    local per_component = operation.class ~= "any" and #of.scalars > 1
    local target = scope == "shared" and "tile@" or "all@"
    parameters[i] = expand((scope == "shared" and "inout" or "atomic") .. " T all@[], out T old@")
    during[i] = expand(
      (operation.name == "store" and "" or "old@ = ") .. target .. "[slot]." .. call_of(operation) .. ";"
    )
    if scope == "shared" then
      shared[i] = expand("shared atomic T tile@[SLOTS];")
      before[i] =
        expand(("tile@[space.cell_index].%s(all@[mine]);"):format(per_component and "fetch_add" or "store"))
      after[i] = expand(
        ("all@[mine] = tile@[space.cell_index].%s;"):format(per_component and "fetch_add(T(0))" or "load()")
      )
    end
  end
  local body = table.concat(during, "\n")
  if scope == "shared" then
    body = ([[
      int mine = space.tile_index * SLOTS + space.cell_index;
      if (space.cell_index < SLOTS) { %s }
      barrier();
      %s
      barrier();
      if (space.cell_index < SLOTS) { %s }
    ]]):format(table.concat(before, "\n"), body, table.concat(after, "\n"))
  end
  return ([[
    T update(T old, T x) { return %s; }
    %s
    kernel %s void contend(in int slot, in T x, in T expected, in T desired, %s) { %s }
  ]]):format(
    of.update,
    table.concat(shared, "\n"),
    scope == "shared" and "tile(TILE)" or "",
    table.concat(parameters, ", "),
    body
  )
end

local function check_element(of, operation, cells, first, last, label)
  if operation.name == "store" then
    local stored = {}
    for _, cell in ipairs(cells) do
      stored[model.bytes(of, cell.x)] = true
    end
    assert.is_true(stored[model.bytes(of, last)], label .. ": no cell stored the final value")
    return
  end
  local is_whole = operation.class == "any"
  for component = 1, is_whole and 1 or #of.scalars do
    local function key(value)
      return is_whole and model.bytes(of, value) or value[component]
    end
    local steps = list(#cells, function(i)
      local cell = cells[i]
      local x = operation.name == "compare_exchange" and cell.expected or cell.x
      return { key(cell.old), key(model.apply(of, operation, cell.old, x, cell.desired)) }
    end)
    model.assert_serial(key(first), key(last), steps, label)
  end
end

local function contend(of, scope, emulate)
  math.randomseed(1)
  local operations = model.operations(of)
  -- So few values that a compare_exchange often succeeds.
  local pool = list(3, function()
    return model.random(of)
  end)
  local function from_pool()
    return pool[math.random(#pool)]
  end
  -- Half of each tile wants one element, and the rest scatter.
  local slots = list(CELLS, function(i)
    return (i - 1) % TILE < TILE // 2 and 0 or math.random(0, SLOTS - 1)
  end)
  local xs = list(CELLS, function()
    return model.random(of)
  end)
  local expected, desired = list(CELLS, from_pool), list(CELLS, from_pool)
  local first = list(scope == "shared" and TILES * SLOTS or SLOTS, from_pool)

  local results = {}
  for i in ipairs(operations) do
    results[2 * i - 1], results[2 * i] = model.vec(of, first), enki.GpuVec.new(of.type, CELLS)
  end
  enki
    .kernel(source_of(of, scope, operations), {
      define = { T = of.name, TILE = TILE, SLOTS = SLOTS },
      use = model.STRUCTS,
      emulate = emulate,
    })
    :run_unchecked(
      CELLS,
      enki.GpuVec.new("int", slots),
      model.vec(of, xs),
      model.vec(of, expected),
      model.vec(of, desired),
      table.unpack(results)
    )

  for i, operation in ipairs(operations) do
    local last, olds = model.values(of, results[2 * i - 1]), model.values(of, results[2 * i])
    local visitors = list(#first, function()
      return {}
    end)
    for cell, slot in ipairs(slots) do
      local element = (scope == "shared" and (cell - 1) // TILE * SLOTS or 0) + slot + 1
      table.insert(
        visitors[element],
        { old = olds[cell], x = xs[cell], expected = expected[cell], desired = desired[cell] }
      )
    end
    for element, cells in ipairs(visitors) do
      local label = ("%s on element %d"):format(operation.name, element)
      check_element(of, operation, cells, first[element], last[element], label)
    end
  end
end

describe("every operation, under contention, has a serial order", function()
  for _, of in ipairs(model.TYPES) do
    for _, scope in ipairs({ "buffer", "shared" }) do
      local tags = device.tags(of.name) .. (of.name == "Padded" and " #float64" or "")
      it(("on %s in %s memory%s"):format(of.name, scope, tags), function()
        contend(of, scope, false)
      end)
      if of.has_floats and of.class == "number" then
        it(("on %s in %s memory, emulated%s"):format(of.name, scope, tags), function()
          contend(of, scope, true)
        end)
      end
    end
  end
end)

describe("the check for a serial order", function()
  it("refuses a lost update, and a cycle that nothing leads to", function()
    model.assert_serial(0, 2, { { 1, 2 }, { 0, 1 } }, "in turn")
    assert.has_error(function()
      model.assert_serial(0, 1, { { 0, 1 }, { 0, 1 } }, "lost")
    end)
    assert.has_error(function()
      model.assert_serial(0, 1, { { 0, 1 }, { 5, 6 }, { 6, 5 } }, "apart")
    end)
  end)
end)
