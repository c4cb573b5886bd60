-- Patterns that use their results. Each statement writes them to a log, which is a per-cell parameter.
local atomics = require("spec.support.random.atomics")
local values = require("spec.support.random.values")

local random, MASK, pick = math.random, values.MASK, values.pick
local INT, UINT, INT64, UINT64 = atomics.INT, atomics.UINT, atomics.INT64, atomics.UINT64
local INTEGERS, OPERATIONS, ADDS = atomics.INTEGERS, atomics.OPERATIONS, atomics.ADDS
local contain, call, apply = atomics.contain, atomics.call, atomics.apply

local patterns = {}

local LOGS = { [32] = atomics.number("uvec4", "uint", 4), [64] = atomics.number("u64vec4", "uint64_t", 4) }

local function hashed(slot, x)
  local h = ((x & MASK) + slot * 40503) * 2654435761 + (x >> 32) & MASK
  return (h ~ h >> 15) * 2246822519 & MASK
end

-- A log takes up to three results. Its fourth part gains a hash of the value before each update, less one of
-- the value after. In a serial order those cancel but for the first and the last, so their total over all
-- cells is the same for every order.
local LOGGING = [=[
TYPE x = OPERAND, got = CALL;
LOG[LOG_count++] = BITS(got);
LOG.w += hashed(slot, BITS(got)) - hashed(slot, BITS(RESULT));]=]

local function note(state, atomic, slot, old, new)
  local histories = state.histories[atomic]
  local history = histories[slot]
  if not history then
    history =
      { first = state[atomic][slot][1], is_one_way = atomic.is_one_way, cells = {}, olds = {}, news = {} }
    histories[slot] = history
  end
  local at = #history.cells + 1
  history.cells[at], history.olds[at], history.news[at] = state.index, old, new
end

-- Sums move in steps too small to come round again, and those of 64 bits cross many multiples of 2^32.
local function used_operand(kernel, of, name)
  if name == "fetch_add" or name == "fetch_sub" then
    return atomics.small(kernel, of, 7, of.size == 8 and 0x30000001 or 1)
  end
  return values.value_of(kernel, of)
end

-- With `steers`, results go on into the kernel's other expressions, indices and conditions.
local function used(atomic, family, steers)
  local scalar, field = atomic.type.scalars[1], atomic.type.fields[1]
  atomic.log_type, atomic.statements = LOGS[scalar.bits], random(2)
  atomic.is_one_way = family ~= ADDS and family[1] ~= "fetch_xor"
  local unsigned = atomic.log_type.scalars[1]
  atomics.use_an_element(atomic, function(kernel, place, log)
    local name = pick(family)
    local operand_text, operand = used_operand(kernel, atomic.type, name)
    local text = LOGGING:gsub("%u%u+", {
      TYPE = scalar.name,
      OPERAND = operand_text,
      CALL = call(place, name, "x"),
      LOG = log.name,
      BITS = unsigned.name,
      RESULT = OPERATIONS[name].text:format("got", "x"),
    })
    return text .. (steers and " t0 += uint(got); remember(t0);" or ""),
      function(state, slot)
        local count, x, logged = (state.logged[log] or 0) + 1, operand(state), state[log][state.index]
        local old = scalar.wrap(state.observed[log](state.index, count))
        local new = scalar.wrap(OPERATIONS[name].apply(old, x[1], scalar.less))
        note(state, atomic, slot, old, new)
        apply(name, field, state[atomic][slot], x)
        state.logged[log], logged[count] = count, unsigned.wrap(old)
        logged[4] = unsigned.wrap(
          logged[4] + (hashed(slot, unsigned.wrap(old)) - hashed(slot, unsigned.wrap(new)) & MASK)
        )
        if steers then
          state.t0 = state.t0 + old & MASK
          state.global = state.global * 3 + state.t0 & MASK
        end
      end
  end)
end

local RISING = { { "inc" }, { "fetch_add" }, { "inc", "fetch_add" } }

for prefix, types in pairs({ [""] = { INT, UINT }, ["64-bit "] = { INT64, UINT64 } }) do
  for name, container in pairs({ tickets = "scalar", cursors = "array" }) do
    patterns[prefix .. name] = function(_, atomic)
      contain(atomic, pick(types), container, pick({ 4, 37, 256, 4096, 20011 }))
      used(atomic, pick(RISING))
      atomic.is_loopless = true
    end
  end
end

patterns["results anywhere"] = function(_, atomic)
  contain(atomic, pick(INTEGERS))
  used(atomic, pick({ RISING[3], RISING[3], { "dec", "fetch_sub" }, ADDS }))
end

patterns["results in a loop"] = function(_, atomic)
  contain(atomic, pick(INTEGERS), pick({ "scalar", "array" }), pick({ 4, 256 }))
  used(atomic, pick(RISING))
  atomic.is_looped = true
end

patterns["results that steer"] = function(kernel, atomic)
  contain(atomic, pick({ INT, UINT }), pick({ "scalar", "array" }), pick({ 4, 256 }))
  used(atomic, pick(RISING), true)
  atomic.is_loopless, kernel.depends_on_order = true, true
end

for _, name in ipairs({ "fetch_min", "fetch_max", "fetch_or", "fetch_xor" }) do
  patterns["results of " .. name] = function(_, atomic)
    contain(atomic, pick(INTEGERS), pick({ "scalar", "array" }))
    used(atomic, { name })
  end
end

return patterns
