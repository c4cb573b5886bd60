local checks = require("spec.support.checks")
local child = require("spec.safety.child")
local device = require("spec.support.device")
local enki = require("enki")
local made_up = require("spec.support.made_up")
local support = require("spec.support")

local SIZE = enki.device().subgroup_size
local COUNT =
  "kernel void f(out ivec3 seen) { seen = ivec3(gl_SubgroupSize, gl_NumSubgroups, subgroupAdd(1)); }"

-- Prints the size of subgroups as reported and as run, and whether the algorithms are right.
local USE_SUBGROUPS = ([[
  local seen, values, origins = enki.GpuVec.new("ivec3", 256), {}, {}
  enki.kernel(%q)(seen)
  for i = 1, 10000 do values[i], origins[i] = i * 37 %% 10000, i end
  local keys, alone = enki.GpuVec.new("int", values), enki.GpuVec.new("int", values)
  origins = enki.GpuVec.new("int", origins)
  print(enki.device().subgroup_size, seen[1][1], seen[256][3], keys:filter("x < 7"):count("true"),
        keys:sort(origins):count("x == space.index"), origins:count("x * 37 %% 10000 == space.index"),
        alone:sort():scan():count("x == space.index * (space.index - 1) / 2"))
]]):format(COUNT)

local function assert_works(size, result)
  assert.equal(("%d\t"):rep(3):format(size, size, size) .. "7\t10000\t10000\t10000\n", child.output(result))
end

describe("subgroups", function()
  it("have the size that enki reports, in a tile of any size", function()
    local kernel = enki.kernel(COUNT)
    for _, cells in ipairs({ 1, SIZE, SIZE + 1, 96, 256, enki.device().max_tile_cells }) do
      local seen = enki.GpuVec.new("ivec3", cells)
      kernel:run(enki.Space.gpu_x(cells):tile(cells), seen)
      assert.same(
        support.list(cells, function(i)
          return { SIZE, math.ceil(cells / SIZE), math.min(SIZE, cells - (i - 1) // SIZE * SIZE) }
        end),
        seen:to_table()
      )
    end
  end)

  it("serve the algorithms on a driver that cannot promise full ones", function()
    -- The other profiles refuse a pipeline that does not ask for them.
    local prefix = device.POSE and "ENKI_POSE=nvidia LP_NATIVE_VECTOR_WIDTH=" .. 32 * SIZE
    assert_works(SIZE, child.with_shim('shim.hide("computeFullSubgroups")' .. USE_SUBGROUPS, prefix))
  end)

  if device.POSE == "intel" then
    it("are narrower than a driver's usual 32, where it has a choice", function()
      assert.equal(16, SIZE)
    end)

    it("are reported as they run, on a driver that ignores what enki asks for", function()
      assert_works(8, child.run(USE_SUBGROUPS, "LP_NATIVE_VECTOR_WIDTH=256"))
    end)
  end

  it("that turn out to have another size raise `limit`, and the sort leaves its vecs as they were", function()
    local values = checks.noise(4000)
    local output = child.output(child.run(([[
      local bytes = %q
      local keys, moved = enki.GpuVec.from_bytes("int", bytes), enki.GpuVec.from_bytes("int", bytes)
      local wrong = { subgroup_size = 2 * enki.device().subgroup_size, has_steady_subgroups = 0 }
      require("spec.support.made_up").with_gpu(wrong, function()
        for _, values in ipairs({ false, moved }) do
          local _, message = pcall(keys.sort, keys, values or nil)
          print(message:match("enki%%[limit%%].*subgroups") ~= nil, keys:to_bytes() == bytes, moved:to_bytes() == bytes)
        end
      end)
    ]]):format(values)))
    assert.equal(("true\ttrue\ttrue\n"):rep(2), output)
    made_up.with_gpu({ subgroup_size = 2 * SIZE, has_steady_subgroups = 0 }, function()
      enki.kernel(COUNT)(enki.GpuVec.new("ivec3", 256))
    end)
    support.raises("limit", enki.wait, ("made %d subgroups"):format(256 // SIZE))
  end)
end)
