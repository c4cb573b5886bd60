local checks = require("spec.support.checks")
local enki = require("enki")

local CELLS = 1 << 22

describe("explain", function()
  local function explain(body, options)
    local source = ("kernel void f(atomic int n, out int x) { %s }"):format(body)
    local data <close> = enki.GpuVec.new("int", 100)
    return enki.kernel(source, options):explain(100, enki.GpuAtomic.new("int"), data)
  end

  for _, body in ipairs({
    "n.fetch_add(2); n.fetch_sub(1); n.inc(); n.dec();",
    "n.fetch_min(1);",
    "n.fetch_max(1, Ordering.Relaxed);",
    "n.fetch_and(1);",
    "n.fetch_or(1);",
    "n.fetch_xor(1);",
    "atomicAdd(n, 1);",
    "if (x > 2 && x > n.load()) n.fetch_max(x);",
    "n.fetch_update(max, 1);",
    "n.merge(min, 1);",
    "for (int i = 0; i < 2; i++, n.inc()) {}",
  }) do
    it("finds that this combines: " .. body, function()
      assert.matches("atomic int n: combined in a register", explain(body), 1, true)
    end)
  end

  for body, reason in pairs({
    ["if (n.load() < 1) n.fetch_max(2);"] = "load .* does not commute",
    ["n.fetch_update(min, 1); n.merge(max, 1);"] = "mixes min with max",
    ["n.inc(); x = n.load();"] = "load .* does not commute",
    ["n.inc(); n.store(0);"] = "store .* does not commute",
    ["n.exchange(1);"] = "exchange .* does not commute",
    ["n.inc(); n.fetch_max(1);"] = "mixes add with max",
    ["x = 1;"] = "never used",
  }) do
    it("says why this does not: " .. body, function()
      assert.matches("atomic int n: not combined, because [^\n]*" .. reason, explain(body))
    end)
  end

  it("says when combine = false is the reason", function()
    assert.matches("plain plan.*not combined[^\n]*combine = false", explain("n.inc();", { combine = false }))
  end)

  it("gives the user's line of the use that is in the way", function()
    local kernel = enki.kernel([=[
      kernel void f(atomic float bins[], atomic int m[int]) {
        if (m.contains(1)) m[int(bins[0].fetch_add(1.0))].inc();
      }
    ]=])
    local line = checks.here(-3):sub(1, -2):gsub("%p", "%%%0")
    local how = kernel:explain(1, enki.GpuVec.new("float", 1), enki.GpuAtomicMap.new("int", "int", 1))
    assert.matches("bins%[%]: not combined, because the result of fetch_add at %S*" .. line, how)
    assert.matches("m%[int%]: not combined, because contains at %S*" .. line, how)
  end)

  describe("of a histogram", function()
    local histogram = enki.kernel("kernel void f(in uint key, atomic uint bins[]) { bins[key].inc(); }")
    local keys = enki.GpuVec.new("uint", CELLS + 1)
    teardown(function()
      keys:free()
    end)

    it("depends on the arguments of that call", function()
      assert.matches(
        "many cells.*combined in shared memory",
        histogram:explain(CELLS, keys, keys:clone():slice(1, 4096))
      )
      assert.matches(
        "too large for shared memory",
        histogram:explain(10, keys, enki.GpuVec.new("uint", 1 << 20))
      )
      assert.matches("too few cells", histogram:explain(10, keys, enki.GpuVec.new("uint", 4096)))
    end)

    it("shows 16-byte loads where alignment allows", function()
      local bins = enki.GpuVec.new("uint", 4)
      assert.matches("key: loaded 4 at a time", histogram:explain(CELLS, keys, bins))
      assert.matches("key: loaded one at a time", histogram:explain(CELLS, keys:slice(2, #keys), bins))
    end)

    it("runs nothing, and neither does glsl, which gives the source for that call", function()
      local bins = enki.GpuVec.new("uint", 4096)
      histogram:explain(CELLS, keys, bins)
      local combined, plain = histogram:glsl(CELLS, keys, bins), histogram:glsl(10, keys, bins)
      assert.matches("^#version 460.*\nshared .*void main", combined)
      assert.matches("^#version 460.*void main", plain)
      assert.is_nil(plain:find("\nshared "))
      assert.equal(0, bins[1])
    end)
  end)
end)
