-- Light in a slab that scatters and absorbs it, by Monte Carlo. A photon's random numbers depend only on the seed
-- and its cell, and `reproducible` makes the sums exact, so every run gives the same bits.
--
--   scripts/run examples/photons.lua [PHOTONS [SEED]]
local enki = require("enki")

local LAYERS = 10

local transport = enki.kernel(
  [=[
  // The cosine of a turn, by Henyey and Greenstein's law, whose mean is g.
  float turn(inout Random r, float g) {
    float u = 2.0 * r.next_float() - 1.0;
    if (abs(g) < 1e-3) return u;
    float ratio = (1.0 - g * g) / (1.0 + g * u);
    return clamp((1.0 + g * g - ratio * ratio) / (2.0 * g), -1.0, 1.0);
  }

  // Lengths are in mean free paths. Only depth matters, so a direction is its cosine with the way in.
  kernel void transport(uniform uint64_t seed, uniform float thickness, uniform float albedo, uniform float g,
                        atomic float reflected, atomic float transmitted, atomic float absorbed[]) {
    Random r = random(seed);
    float depth = 0.0, inward = 1.0, weight = 1.0;
    while (true) {
      depth -= inward * log(1.0 - r.next_float());
      if (depth < 0.0 || depth >= thickness) break;

      absorbed[min(int(depth / thickness * LAYERS), LAYERS - 1)].fetch_add(weight * (1.0 - albedo));
      weight *= albedo;
      // One faint photon in ten carries on for them all.
      if (weight < 1e-3) {
        if (weight == 0.0 || r.next_below(10) != 0) return;
        weight *= 10.0;
      }

      float cosine = turn(r, g), sideways = sqrt((1.0 - cosine * cosine) * (1.0 - inward * inward));
      inward = clamp(inward * cosine + sideways * cos(2 * PI * r.next_float()), -1.0, 1.0);
    }
    if (depth < 0.0) reflected.fetch_add(weight);
    else transmitted.fetch_add(weight);
  }
]=],
  { define = { LAYERS = LAYERS }, reproducible = true }
)

---@class Slab
---@field thickness number In mean free paths.
---@field albedo number The part of the light that a collision scatters.
---@field g number The mean cosine of the angle by which it does.

--- Shines a beam straight at a slab. Gives the parts of it that are reflected, transmitted, and absorbed in each layer.
---@param slab Slab
---@param photons integer
---@param seed integer
---@return number, number, number[]
local function shine(slab, photons, seed)
  local reflected, transmitted = enki.GpuAtomic.new("float"), enki.GpuAtomic.new("float")
  local absorbed = enki.GpuAtomicVec.new("float", LAYERS)
  transport:run(photons, seed, slab.thickness, slab.albedo, slab.g, reflected, transmitted, absorbed)
  local layers = absorbed:to_table()
  for i, sum in ipairs(layers) do
    layers[i] = sum / photons
  end
  return reflected:get() / photons, transmitted:get() / photons, layers
end

if ... == "examples.photons" then
  return shine
end

local photons = math.tointeger(tonumber(arg[1] or enki.device().kind == "gpu" and 1e8 or 1e6))
local seed = math.tointeger(tonumber(arg[2] or 1))
if not (photons and photons > 0 and photons < 2 ^ 31 and seed) then
  io.stderr:write("usage: photons.lua [PHOTONS (below 2^31) [SEED]]\n")
  os.exit(2)
end

local reflected, transmitted, layers = shine({ thickness = 2, albedo = 0.9, g = 0.75 }, photons, seed)
print(("reflected   %.9f"):format(reflected))
for i, part in ipairs(layers) do
  print(("layer %2d    %.9f %s"):format(i, part, ("#"):rep(math.floor(part * 1500))))
end
print(("transmitted %.9f"):format(transmitted))
