-- Where sums go. A container has its `parameters`, and `add`, which adds the term `x`, number `at`, under `key`.
-- `open(format, olds)` returns the elements' keys, the arguments, and a function that reads the elements.
local assert = require("luassert")
local device = require("spec.support.device")
local enki = require("enki")
local list = require("spec.support").list

local vec, atomic = enki.GpuVec.new, enki.GpuAtomic.new

local function counting(count, first, step)
  return list(count, function(i)
    return first + (i - 1) * step
  end)
end

local function scalar(options)
  return function(format, olds)
    local sum = atomic(format.name, olds[1], options)
    return { 0 }, { sum }, function()
      return { sum:get() }
    end
  end
end

local function same_scalar_twice(format, olds)
  local keys, arguments, read = scalar()(format, olds)
  return keys, { arguments[1], arguments[1] }, read
end

local function vector(format, olds)
  local sum = atomic(format.name == "float" and "vec3" or "dvec3", olds)
  return { 0 }, { sum }, function()
    return sum:get()
  end
end

-- The elements lie evenly from 1 to near the end. The others hold -0, which even adding 0 would change.
local function array(length, margin)
  return function(format, olds)
    local keys = counting(#olds, 1, (length - 2) // math.max(1, #olds - 1))
    local filler = string.pack(format.pack, -0.0)
    local function bytes_with(values)
      local parts = list(#keys, function(i)
        return filler:rep(keys[i] - (keys[i - 1] or -1 - margin) - 1) .. values[i]
      end)
      return table.concat(parts) .. filler:rep(length + margin - keys[#keys] - 1)
    end
    local whole = enki.GpuVec.from_bytes(
      format.name,
      bytes_with(list(#olds, function(i)
        return string.pack(format.pack, olds[i])
      end))
    )
    local function read()
      local bytes = whole:to_bytes()
      local found = list(#keys, function(i)
        return bytes:sub((margin + keys[i]) * #filler + 1, (margin + keys[i] + 1) * #filler)
      end)
      assert.is_true(bytes == bytes_with(found), "an element that got no term has changed")
      return list(#keys, function(i)
        return string.unpack(format.pack, found[i])
      end)
    end
    return keys, { margin == 0 and whole or whole:slice(margin + 1, margin + length) }, read
  end
end

local function overlapping(format, olds)
  local keys, arguments, read = array(40, 0)(format, olds)
  return keys, { arguments[1], arguments[1]:slice(2) }, read
end

local STORE = "kernel void store(in uint key, in T old, atomic T m[uint]) { m[key].store(old); }"
local stores = {}

-- A key whose old value is the map's initial one is left for the sum to make. The first key is all ones.
local function map(format, olds)
  local keys = counting(#olds, 0xffffffff, -65537)
  local sum = enki.GpuAtomicMap.new("uint", format.name, #olds, olds[1])
  local stored_keys, stored = {}, {}
  for i, old in ipairs(olds) do
    if old ~= olds[1] then
      stored_keys[#stored + 1], stored[#stored + 1] = keys[i], old
    end
  end
  stores[format] = stores[format] or enki.kernel(STORE, { define = { T = format.name } })
  stores[format](vec("uint", stored_keys), vec(format.name, stored), sum)
  local function read()
    local entries = sum:to_table()
    return list(#keys, function(i)
      return entries[keys[i]]
    end)
  end
  return keys, { sum }, read
end

local GROUP = "struct Group { uint n; T sum; };"

local function field(format, olds)
  local groups = vec(
    enki.struct(GROUP, { define = { T = format.name } }),
    list(#olds, function(i)
      return { n = 0, sum = olds[i] }
    end)
  )
  local function read(terms_each)
    return list(#olds, function(i)
      assert.equal(terms_each, groups[i].n)
      return groups[i].sum
    end)
  end
  return counting(#olds, 0, 1), { groups }, read
end

local SCALAR, ARRAY, MAP = "atomic T a", "atomic T a[]", "atomic T a[uint]"
local TO_ALL, BY_KEY = "a.fetch_add(x);", "a[key].fetch_add(x);"
local COPIES = device.IS_FAST and 1500 or 150

-- One with `room` for only so many rows takes a batch in several dispatches. With `copies`, each row goes to that
-- many elements. One that `is_exposed` can change by another way while the kernel runs.
return {
  { name = "a scalar", parameters = SCALAR, add = TO_ALL, open = scalar(), room = 1 },
  { name = "a short array", parameters = ARRAY, add = BY_KEY, open = array(16, 0) },
  { name = "a map", parameters = MAP, add = BY_KEY, open = map },
  { name = "a long array", parameters = ARRAY, add = BY_KEY, open = array(300007, 0) },
  { name = "a vector", parameters = "atomic X a", add = TO_ALL, open = vector, room = 3, is_vector = true },
  { name = "a view", parameters = ARRAY, add = "a[key].fetch_sub(x);", open = array(1000, 3), sign = -1 },
  {
    name = "a field",
    globals = GROUP,
    parameters = "atomic Group a[]",
    add = "a[key].n.inc(); a[key].sum.fetch_add(x);",
    open = field,
  },
  { name = "many elements", parameters = ARRAY, add = BY_KEY, open = array(20011, 0), copies = COPIES },
  {
    name = "a very long array",
    parameters = ARRAY,
    add = BY_KEY,
    open = array(device.IS_FAST and 1 << 23 or 1 << 21, 0),
    is_few = true,
  },
  { name = "many keys of a map", parameters = MAP, add = BY_KEY, open = map, copies = COPIES },
  {
    name = "a live scalar",
    parameters = SCALAR,
    add = TO_ALL,
    open = scalar({ live = true }),
    room = 1,
    is_exposed = true,
  },
  {
    name = "overlapping arrays",
    parameters = "atomic T a[], atomic T b[]",
    add = "if (at % 11 < 5) a[key].fetch_add(x); else b[key - 1u].fetch_add(x);",
    open = overlapping,
    is_rounded_twice = true,
    is_exposed = true,
  },
  {
    name = "a scalar given twice",
    parameters = "atomic T a, atomic T b",
    add = "if (at % 11 < 5) a.fetch_add(x); else b.fetch_add(x);",
    open = same_scalar_twice,
    is_rounded_twice = true,
    room = 1,
    is_exposed = true,
  },
}
