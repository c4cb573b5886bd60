--- Particle in cell: each particle shares its charge among the four nodes around it, on a periodic grid.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local from_zero = require("bench.lua.atomics.from_zero")
local sum_check = require("bench.lua.atomics.sum_check")

local SIDE = 256

local DEPOSIT = [=[
  kernel void deposit(uniform int side, in float x, in float y, in float charge, atomic float density[]) {
    int left = int(x), low = int(y), right = (left + 1) % side, high = (low + 1) % side;
    float u = x - float(left), v = y - float(low);
    density[low * side + left].fetch_add(charge * (1.0 - u) * (1.0 - v));
    density[low * side + right].fetch_add(charge * u * (1.0 - v));
    density[high * side + left].fetch_add(charge * (1.0 - u) * v);
    density[high * side + right].fetch_add(charge * u * v);
  }
]=]

-- Coordinates are sixteenths and a charge has 16 bits, so every term is exact.
local X, Y, CHARGE = "(word >> 20)", "(word >> 8 & 4095u)", "(side_word_at(i) >> 16)"

---@param job Job
---@return table sums
local function exact_density(job)
  local updates = [=[
    uvec2 at = uvec2(%s, %s);
    for (uint corner = 0u; corner < 4u; corner++) {
      uvec2 far = uvec2(corner & 1u, corner >> 1), node = (at / 16u + far) %% SIDE;
      uvec2 share = mix(16u - at %% 16u, at %% 16u, bvec2(far));
      sums[node.y * SIDE + node.x].fetch_add(uint64_t(%s * share.x * share.y));
    }
  ]=]
  return device_data.exact_sums(
    job,
    "uint64_t",
    SIDE * SIDE,
    (updates:format(X, Y, CHARGE):gsub("SIDE", SIDE .. "u"))
  )
end

---@type AtomicWork
return {
  trial = function(job)
    local deposit = compile(job, DEPOSIT)
    local x, y =
      device_data.generate(job, "float", X .. " / 16.0"), device_data.generate(job, "float", Y .. " / 16.0")
    local charges = device_data.generate(job, "float", CHARGE .. " / 65536.0")
    local density = device_data.accumulator(enki.GpuAtomicVec, "float", SIDE * SIDE)
    return from_zero({ density }, function()
      deposit:run(#x, SIDE, x, y, charges, density)
    end, function()
      return sum_check.result(density, exact_density(job))
    end)
  end,
  oracle = function(job)
    return sum_check.expected(exact_density(job))
  end,
}
