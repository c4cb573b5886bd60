-- Sums rows of terms on the device, in a container and under a plan, and compares them with their exact sums.
local assert = require("luassert")
local device = require("spec.support.device")
local enki = require("enki")
local exact_sum = require("spec.support.sums.exact")
local list = require("spec.support").list
local variant = require("spec.support.variant")

local BLOCK = require("spec.support.sums.rows").BLOCK
local PLANS = require("spec.support.sums.plans")

local sums = { CONTAINERS = require("spec.support.sums.containers") }

-- Pairs of a container and a plan. Each round has every one of both, and a GPU also has each container with the
-- first plan. For every pair: ENKI_ROUNDS=13 scripts/test spec/combining
function sums.pairs(containers, rounds)
  assert(#containers % 3 ~= 0, "the rounds would repeat")
  rounds = math.min(tonumber(os.getenv("ENKI_ROUNDS")) or rounds, #containers)
  local found = {}
  for i, plan in ipairs(PLANS) do
    for round = 0, (device.IS_FAST and i == 1 and #containers or rounds) - 1 do
      local container = containers[(i - 1 + 2 * variant + 3 * round) % #containers + 1]
      table.insert(found, { container = container, plan = plan })
    end
  end
  return found
end

function sums.pair(container_name, plan_name)
  local function named(choices, name)
    for _, choice in ipairs(choices) do
      if choice.name == name then
        return choice
      end
    end
  end
  return { container = named(sums.CONTAINERS, container_name), plan = named(PLANS, plan_name) }
end

-- The bytes of `block(element, 1 to 3)`, a list of strings, with the middle one repeated. The elements take
-- turns, unless they are sorted.
local function laid_out(count, repeats, is_sorted, block)
  local function of_elements(first, last)
    local parts = list(3, function(which)
      local items = {}
      for element = first, last do
        for turn, item in ipairs(block(element, which)) do
          items[(turn - 1) * (last - first + 1) + element - first + 1] = item
        end
      end
      return table.concat(items)
    end)
    return parts[1] .. parts[2]:rep(repeats) .. parts[3]
  end
  return not is_sorted and of_elements(1, count)
    or table.concat(list(count, function(element)
      return of_elements(element, element)
    end))
end

local function exact(row, repeats)
  local sum = exact_sum.new():add(row.old)
  for which, block in ipairs(row.blocks) do
    for _, term in ipairs(block) do
      sum:add(term, which == 2 and repeats or 1)
    end
  end
  return sum
end

local function term_type(container, format)
  return container.is_vector and (format.name == "float" and "vec3" or "dvec3") or format.name
end

local function compile(container, plan, format, reproducible)
  local source = ("%s %s kernel void sum(%s, %s) { %s }"):format(
    container.globals or "",
    plan.globals or "",
    plan.parameters,
    container.parameters,
    plan.body:gsub("ADD", { ADD = container.add })
  )
  local define = { T = format.name, X = term_type(container, format), BLOCK = BLOCK }
  return enki.kernel(source, { define = define, emulate = plan.emulate, reproducible = reproducible })
end

-- One dispatch. Returns each element's value, and how often the middle blocks came.
local function dispatch(kernel, container, plan, format, rows)
  local count = container.room or #rows * (container.copies or 1)
  local olds = list(count, function(element)
    return rows[(element - 1) % #rows + 1].old
  end)
  local keys, arguments, read = container.open(format, olds)
  local repeats = (container.is_few or plan.is_few) and 1 or math.max(1, device.MANY // (#keys * BLOCK) - 1)
  local packed = list(#rows, function(i)
    return list(3, function(which)
      return list(BLOCK, function(turn)
        return string.pack(format.pack, (container.sign or 1) * rows[i].blocks[which][turn])
      end)
    end)
  end)
  local is_sorted = plan.is_sorted and not container.is_vector
  local xs <close> = enki.GpuVec.from_bytes(
    term_type(container, format),
    laid_out(count, repeats, is_sorted, function(element, which)
      return packed[(element - 1) % #rows + 1][which]
    end)
  )
  local key_vec <close> = enki.GpuVec.from_bytes(
    "uint",
    laid_out(#keys, repeats, is_sorted, function(element)
      local key = string.pack("<I4", keys[element])
      return list(BLOCK, function()
        return key
      end)
    end)
  )
  local all = { plan.start(xs, key_vec) }
  kernel[plan.method or "run"](kernel, table.unpack(table.move(arguments, 1, #arguments, #all + 1, all)))
  return read((repeats + 2) * BLOCK), repeats
end

local function assert_sum(row, sum, element, actual, format, is_exact)
  assert.is_number(actual, ("%s: element %d is missing"):format(row.name, element))
  local message = ("%s: element %d is %a, and the sum %a"):format(
    row.name,
    element,
    actual,
    sum:rounded(format)
  )
  if is_exact then
    assert.is_true(sum:is_rounded_to(actual, format), message)
    assert.is_true(actual ~= 0 or row.old == 0 or 1 / actual > 0, message)
  else
    assert.is_true(sum:is_near(actual, format), message)
  end
end

-- Asserts that every element is near its exact sum, or if the kernel is `reproducible` is that sum rounded.
function sums.check(container, plan, format, batches, reproducible)
  local kernel = compile(container, plan, format, reproducible)
  for _, batch in ipairs(batches) do
    local room = container.room or #batch
    for first = 1, #batch, room do
      local rows = { table.unpack(batch, first, math.min(#batch, first + room - 1)) }
      local found, repeats = dispatch(kernel, container, plan, format, rows)
      for i, row in ipairs(rows) do
        local sum, seen = exact(row, repeats), {}
        for element = i, container.room or #rows * (container.copies or 1), #rows do
          local bits = found[element] and string.pack("d", found[element]) or ""
          if not seen[bits] then
            seen[bits] = true
            assert_sum(row, sum, element, found[element], format, reproducible)
          end
        end
      end
    end
  end
end

return sums
