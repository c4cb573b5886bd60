local checks = require("spec.support.checks")
local child = require("spec.safety.child")
local data = require("spec.algorithms.data")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local DESCENDING = { descending = true }

local function indices(length)
  return support.list(length, function(i)
    return i - 1
  end)
end

-- The indices, from 0, of a stable sort by plain Lua.
local function stable_order(keys, less, is_descending)
  local order = indices(#keys)
  table.sort(order, function(a, b)
    local x, y = keys[a + 1], keys[b + 1]
    if x == y then
      return a < b
    end
    return less(x, y) ~= (is_descending or false)
  end)
  return order
end

local function taken(values, order)
  return support.list(#order, function(i)
    return values[order[i] + 1]
  end)
end

local function assert_sorts(name, keys, vec, options)
  local order = stable_order(keys, data.less(name), options and options.descending)
  local moved = data.vec("int", indices(#keys))
  assert.equal(vec, vec:sort(moved, options))
  checks.same_entries(order, moved:to_table())
  checks.same_entries(taken(keys, order), vec:to_table())
end

describe("sort", function()
  data.for_each_type(it, "is stable both ways, and moves the values along", function(name, keys, vec)
    -- Lavapipe takes seconds over each kernel of a GPU's passes, so there only these types go past one workgroup.
    if device.POSE and #keys > 511 and not (name:find("int$") or name:find("64")) then
      return
    end
    assert_sorts(name, keys, vec)
    if #keys % 2 == 1 then
      assert_sorts(name, keys, vec:write(keys), DESCENDING)
    end
  end)

  it("is right whichever bytes of the keys vary", function()
    math.randomseed(3)
    for _, mask in ipairs({ 0, 1, 0x300, 0xff00ff, 0x81810100, 0xff000000, 0x01010101 }) do
      for _, length in ipairs({ 301, 17003 }) do
        local keys = support.list(length, function()
          return 0x12345678 ~ math.random(0) & mask
        end)
        assert_sorts("uint", keys, data.vec("uint", keys))
      end
    end
    for _, odd_one in ipairs({ 1, 17003 }) do
      local keys = support.list(17003, function(i)
        return i == odd_one and 1 << 40 or 1 << 41
      end)
      assert_sorts("int64_t", keys, data.vec("int64_t", keys), DESCENDING)
    end
  end)

  it("keeps both zeros in their order, and puts every NaN last, both ways", function()
    local values = { 0 / 0, 0.0, math.huge, -0.0, -(0 / 0), -math.huge, 1e-45, 0.0, -1e-45 }
    for _, name in ipairs({ "float", "double" }) do
      for options, order in pairs({
        [{ descending = false }] = { 5, 8, 1, 3, 7, 6, 2, 0, 4 },
        [DESCENDING] = { 2, 6, 1, 3, 7, 8, 5, 0, 4 },
      }) do
        local keys, moved = enki.GpuVec.new(name, values), enki.GpuVec.new("int", indices(#values))
        keys:sort(moved, options)
        assert.same(order, moved:to_table())
        assert.equal(enki.GpuVec.new(name, taken(values, order)):to_bytes(), keys:to_bytes())
      end
    end
  end)

  it("sorts a slice in place, and takes a nil at the end for no argument", function()
    local keys = enki.GpuVec.new("int", { 9, 3, -1, 2, 0 })
    keys:slice(2, 4):sort(nil)
    assert.same({ 9, -1, 2, 3, 0 }, keys:to_table())
    assert.same({ 9, 3, 2, 0, -1 }, keys:sort(DESCENDING, nil, nil):to_table())
  end)

  for title, case in pairs({
    ["several vecs"] = { length = 17003, "uint8_t a", "double a", "u16vec2 a" },
    ["several short vecs"] = { length = 301, "uint8_t a", "double a", "u16vec2 a" },
    ["large values"] = { length = 301, "float a[784]", "uint8_t a[17]", "double a[3]" },
    ["30 vecs"] = {
      length = 9,
      table.unpack(support.list(30, function(i)
        return i % 2 == 0 and "int a" or "int16_t a"
      end)),
    },
  }) do
    it("moves " .. title, function()
      local keys, vecs, before = data.random("int", case.length), {}, {}
      for i, field in ipairs(case) do
        local Row = enki.struct(("struct Row { %s; };"):format(field))
        before[i] = checks.noise(#enki.GpuVec.new(Row, 1):to_bytes() * #keys)
        vecs[i] = enki.GpuVec.from_bytes(Row, before[i])
      end
      local order, vec = stable_order(keys, data.less("int")), enki.GpuVec.new("int", keys)
      support.raises("borrow", function()
        vecs[#vecs]:view("int"):slice(1, #keys):sort(table.unpack(vecs))
      end, "overlap its keys")
      vec:sort(table.unpack(vecs))
      checks.same_entries(taken(keys, order), vec:to_table())
      for i, bytes in ipairs(before) do
        local size = #bytes // #keys
        local rows = support.list(#keys, function(row)
          return bytes:sub(order[row] * size + 1, order[row] * size + size)
        end)
        checks.same_bytes(table.concat(rows), vecs[i]:to_bytes())
      end
    end)
  end

  it("is right on many blocks", function()
    local scramble, count_wrong = enki.kernel([=[
      uint key_at(int i) { return uint(i) * 2654435761u & 0xff03ff0fu; }
      kernel void scramble(out uint key, out int origin) {
        key = key_at(origin = space.index);
      }
      kernel void count_wrong(in uint keys[], in int origins[], atomic uint wrong) {
        int i = space.index, before = max(i - 1, 0);
        bool ordered = i == 0 || keys[before] < keys[i] || keys[before] == keys[i] && origins[before] < origins[i];
        if (!ordered || uint(origins[i]) >= keys.length() || keys[i] != key_at(origins[i])) wrong.inc();
      }
    ]=])
    local length = device.IS_FAST and 70000003 or 300007
    local keys <close> = enki.GpuVec.new("uint", length)
    local origins <close> = enki.GpuVec.new("int", length)
    local wrong = enki.GpuAtomic.new("uint")
    scramble(keys, origins)
    count_wrong:run(keys:sort(origins), keys, origins, wrong)
    assert.equal(0, wrong:get())
  end)

  it("is right on a GPU where no workgroup waits for another, and atomics take the wrong turns", function()
    local keys = data.random("int16_t", 20011)
    local output = child.output(child.run(([[
      local loader = require("enki.kernel")
      local from_embedded, is_changed = loader.from_embedded, false
      function loader.from_embedded(path, options)
        if options.define.PATIENCE and options.define.MISPLACED then
          options.define.PATIENCE, options.define.MISPLACED, is_changed = 0, 1, true
        end
        return from_embedded(path, options)
      end
      require("spec.support.made_up").with_gpu({}, function()
        io.write(table.concat(enki.GpuVec.new("int16_t", {%s}):argsort():to_table(), ","))
      end)
      assert(is_changed)
    ]]):format(table.concat(keys, ","))))
    checks.same_entries(stable_order(keys, data.less("int16_t")), load("return {" .. output .. "}")())
  end)

  it("refuses wrong arguments, and changes nothing", function()
    local keys, values = enki.GpuVec.new("uint", { 2, 1 }), enki.GpuVec.new("int", { 5, 6 })
    local function refuses(kind, message, ...)
      local arguments = table.pack(...)
      support.raises(kind, function()
        keys:sort(table.unpack(arguments, 1, arguments.n))
      end, message)
      assert.same({ { 2, 1 }, { 5, 6 } }, { keys:to_table(), values:to_table() })
    end
    refuses("argument", "2 elements, not one of 3", values, enki.GpuVec.new("uint", 3))
    refuses("argument", "2 elements, not nil", nil, values)
    refuses("argument", "descending = true", true)
    refuses("argument", "nothing after its options", DESCENDING, values)
    refuses("argument", "did you mean 'descending'", values, { decending = true })
    refuses("argument", "must be a boolean", { descending = 1 })
    refuses("borrow", "overlap its keys", keys)
    refuses(
      "limit",
      "30 vecs of values at most",
      table.unpack(support.list(31, function()
        return values:clone()
      end))
    )
  end)

  it("moves the largest rows, or refuses them before a driver's cap on loops can cut one short", function()
    local Row, bytes = enki.struct("struct Row { uint8_t a[40000]; };"), checks.noise(80000)
    local keys, a, b =
      enki.GpuVec.new("int", { 2, 1 }), enki.GpuVec.from_bytes(Row, bytes), enki.GpuVec.new(Row, 2)
    if require("enki.core").target().loop_cap > 0 then
      support.raises("limit", function()
        keys:sort(b, a)
      end, "rows of 80000 numbers")
      checks.same_bytes(bytes, a:to_bytes())
    else
      keys:sort(b, a)
      checks.same_bytes(bytes:sub(40001) .. bytes:sub(1, 40000), a:to_bytes())
    end
  end)

  it("refuses vecs that overlap, at any length", function()
    for _, length in ipairs({ 3, 20011 }) do
      local bytes = checks.noise(4 * (length + 1))
      local both, keys = enki.GpuVec.from_bytes("int", bytes), enki.GpuVec.from_bytes("int", bytes:sub(5))
      support.raises("borrow", function()
        both:slice(1, length):sort(both:slice(2))
      end, "overlap its keys")
      support.raises("borrow", function()
        keys:sort(both:slice(1, length), both:slice(2), enki.GpuVec.new("vec4", length))
      end, "or each other")
      checks.same_bytes(bytes .. bytes:sub(5), both:to_bytes() .. keys:to_bytes())
    end
  end)

  it("needs little more memory than one copy of its vecs, and keeps none", function()
    local output = child.output(child.run([[
      local length = 200000
      enki.init({ memory_limit = 2 * 8 * length * 5 // 4 })
      enki.GpuVec.random("int", length, 1):sort(enki.GpuVec.new("int", length))
      print("sorted")
    ]]))
    assert.equal("sorted\n", output)
    collectgarbage()
    local used = enki.memory().used
    do
      local keys <close> = enki.GpuVec.new("int", 20011)
      keys:sort():argsort():free()
    end
    assert.equal(used, enki.memory().used)
  end)
end)

describe("argsort", function()
  for _, name in ipairs(device.POSE and { "int8_t" } or { "float", "uint64_t", "int8_t" }) do
    it("gives the indices of a stable sort, from 0, and leaves the vec alone: " .. name, function()
      for _, length in ipairs({ 0, 1, 301, 20011 }) do
        local keys = data.random(name, length)
        local vec = data.vec(name, keys)
        for _, options in ipairs({ {}, DESCENDING }) do
          local origins = vec:argsort(options)
          assert.equal("int", origins:type())
          checks.same_entries(stable_order(keys, data.less(name), options.descending), origins:to_table())
        end
        checks.same_entries(keys, vec:to_table())
      end
    end)
  end

  it("refuses wrong arguments", function()
    local keys = enki.GpuVec.new("int", 2)
    support.raises("argument", function()
      keys:argsort(keys)
    end, "options of argsort must be a table")
    support.raises("argument", function()
      keys:argsort({ reverse = true })
    end, "argsort has no option 'reverse'")
    support.raises("argument", function()
      enki.GpuVec.new("vec2", 2):argsort()
    end, "argsort needs a vec of integers or floats")
  end)
end)
