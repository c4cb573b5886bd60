--- The Hough transform: each edge pixel of a square image votes for a line through it in every direction.
local compile = require("bench.lua.compile")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local from_zero = require("bench.lua.atomics.from_zero")
local loop_data = require("bench.lua.loop_data")

local DIRECTIONS, THRESHOLD = 64, 240

local VOTE = [=[
  kernel void vote(uniform int threshold, in uint8_t strength, in int cosines[], in int sines[], atomic uint votes[]) {
    if (strength < threshold) return;
    int side = space.size.x;
    for (int d = 0; d < cosines.length(); d++) {
      int offset = (space.x * cosines[d] + space.y * sines[d]) >> 8;
      votes[d * 3 * side + side + offset].inc();
    }
  }
]=]

-- Half a circle of radius 256, from the tangent T / 32 of half the angle. Integers make it the same everywhere.
local COSINE, SINE = "256 * (1024 - T * T) / (1024 + T * T)", "256 * 64 * T / (1024 + T * T)"

---@param formula string
---@param direction string GLSL.
---@return string expression
local function along(formula, direction)
  return (formula:gsub("T", { T = ("(int(%s) - %d)"):format(direction, DIRECTIONS // 2) }))
end

---@type AtomicWork
return {
  trial = function(job)
    local vote, image = compile(job, VOTE), device_data.generate(job, "uint8_t", "byte_of(word)")
    local directions = { elements = DIRECTIONS, distribution = "uniform" }
    local cosines = device_data.generate(directions, "int", along(COSINE, "i"))
    local sines = device_data.generate(directions, "int", along(SINE, "i"))
    local votes =
      device_data.accumulator(enki.GpuAtomicVec, "uint", DIRECTIONS * 3 * loop_data.side_of(#image))
    local square = loop_data.square(#image)
    return from_zero({ votes }, function()
      vote:run(square, THRESHOLD, image, cosines, sines, votes)
    end, function()
      return { device_data.ordered_digest(votes) }
    end)
  end,
  -- A term for each pixel and direction.
  oracle = function(job)
    local parts = {
      PIXEL = ("(i / %du)"):format(DIRECTIONS),
      D = ("(i %% %du)"):format(DIRECTIONS),
      SIDE = loop_data.side_of(job.elements),
      THRESHOLD = THRESHOLD,
    }
    parts.COSINE, parts.SINE = along(COSINE, parts.D), along(SINE, parts.D)
    local offset = "(int(PIXEL % SIDE) * (COSINE) + int(PIXEL / SIDE) * (SINE)) >> 8"
    local term =
      "byte_of(word_at(PIXEL, distribution)) < THRESHOLD ? uint64_t(0) : position_weight((3u * D + 1u) * SIDE + uint(%s))"
    local pairings = { elements = job.elements * DIRECTIONS, distribution = job.distribution }
    return { (device_data.tally_input(pairings, (term:format(offset):gsub("%u+", parts)))) }
  end,
}
