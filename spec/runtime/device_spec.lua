local enki = require("enki")
local support = require("spec.support")

local raises = support.raises

local function output_of(source, prefix)
  local result = support.run_script('local enki = require("enki")\n' .. source, prefix)
  assert.equal(0, result.status, result.err)
  return result.out
end

describe("the device", function()
  it("describes itself, and is among the devices", function()
    local device, listed = enki.device(), {}
    for _, other in ipairs(enki.devices()) do
      listed[other.index] = other.name
    end
    assert.equal(device.name, listed[device.index])
    assert.is_true(device.kind == "gpu" or device.kind == "cpu")
    assert.is_true(device.shared_memory >= 16384 and device.max_tile_cells >= 128)
    assert.is_boolean(device.live_atomics)
    assert.is_boolean(device.shared_atomics)
  end)

  it("is a GPU by default, if there is one", function()
    local expected = "cpu"
    for _, device in ipairs(enki.devices()) do
      expected = device.kind == "gpu" and "gpu" or expected
    end
    assert.equal(expected, output_of("io.write(enki.device().kind)", "ENKI_DEVICE="))
  end)

  it("is chosen by index or by part of its name, and init outranks ENKI_DEVICE", function()
    local device = enki.device()
    local SCRIPT = "enki.init({ device = %q }) io.write(enki.device().name)"
    assert.equal(device.name, output_of(SCRIPT:format(device.index), "ENKI_DEVICE=no-such-device"))
    assert.equal(device.name, output_of(SCRIPT:format(device.name:sub(2, -2):upper())))
    assert.equal(device.kind, output_of("io.write(enki.device().kind)", "ENKI_DEVICE=" .. device.kind))
  end)

  it("lists the choices when none matches, and can then be chosen again", function()
    local out = output_of([[
      print(select(2, pcall(enki.init, { device = "no-such-device" })))
      print("then", enki.GpuVec.new("int", { 7 })[1])
    ]])
    for _, text in ipairs({ "enki[device]", "no-such-device", enki.device().name, "then\t7" }) do
      assert.matches(text, out, 1, true)
    end
  end)

  it("is not opened by require, and with no driver the error says what to install", function()
    local out = output_of(
      "print(enki.memory().used, enki.Space.gpu_x(4), pcall(enki.device))",
      "VK_DRIVER_FILES=/nonexistent.json VK_ICD_FILENAMES=/nonexistent.json"
    )
    assert.matches("^0\tSpace%(4%)\tfalse\t.*enki%[device%].*install", out)
  end)

  it("cannot be set up once it is open, or with bad options", function()
    enki.device()
    raises("argument", enki.init, "already open")
    for _, limit in ipairs({ 0, -1, 0.5, "1G" }) do
      raises("argument", function()
        enki.init({ memory_limit = limit })
      end, "memory_limit")
    end
  end)
end)

describe("memory", function()
  local function used()
    collectgarbage()
    collectgarbage()
    enki.wait()
    return enki.memory().used
  end
  local MAKERS = {
    GpuVec = { "int", 100000 },
    GpuAtomicVec = { "int", 100000 },
    GpuAtomic = { "int" },
    GpuQueue = { "int", 100000 },
    GpuAtomicMap = { "int", "int", 100000 },
  }

  for class, arguments in pairs(MAKERS) do
    it("of a " .. class .. " comes back on free, on close and on collection", function()
      local before = used()
      local resource = enki[class].new(table.unpack(arguments))
      assert.is_true(used() >= before + (class == "GpuAtomic" and 4 or 400000))
      assert.is_true(enki.memory().reserved >= enki.memory().used)
      resource:free()
      resource:free()
      assert.equal(before, used())
      do
        local closing <close> = enki[class].new(table.unpack(arguments))
        resource = closing
      end
      assert.equal(before, used())
      raises("argument", function()
        return class == "GpuAtomic" and resource:get() or #resource
      end, class, "freed")
      assert.matches("freed", tostring(resource))
      enki[class].new(table.unpack(arguments))
      assert.equal(before, used())
    end)
  end

  it("outlives the work that uses it, as a kernel does", function()
    local sum = enki.GpuAtomic.new("uint")
    enki.flow(function()
      local total = enki.kernel("kernel void total(in uint x, atomic uint sum) { sum.fetch_add(x); }")
      for i = 1, 20 do
        local values <close> = enki.GpuVec.new("uint", 5000):fill(i)
        total(values, sum)
      end
      total = nil -- luacheck: ignore
      collectgarbage()
    end)
    assert.equal(5000 * 210, sum:get())
  end)

  it("stays while a view needs it", function()
    local before = used()
    local parent = enki.GpuVec.new("int", 1000):fill(7)
    local view = parent:slice(999, 1000)
    parent:free()
    enki.wait()
    enki.GpuVec.new("int", 1000):fill(8):free()
    assert.same({ 7, 7 }, view:to_table())
    view:free()
    assert.equal(before, used())
  end)

  it("is collected before the limit is reached, and past the limit the context works on", function()
    local out = output_of([[
      enki.init({ memory_limit = 8 << 20 })
      enki.flow(function()
        for i = 1, 40 do enki.GpuVec.new("uint8_t", 3 << 20):fill(i) end
      end)
      local kept = { enki.GpuVec.new("uint8_t", 3 << 20), enki.GpuVec.new("uint8_t", 3 << 20) }
      print(select(2, pcall(enki.GpuVec.new, "uint8_t", 3 << 20)))
      kept[1]:free()
      print("then", kept[2]:fill(5):clone()[3 << 20])
    ]])
    assert.matches("enki%[memory%].*memory_limit.*then\t5", out)
  end)
end)
