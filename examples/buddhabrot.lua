-- The Buddhabrot: how often the orbits that escape the Mandelbrot set pass through each pixel. Every orbit may
-- touch any pixel, so the picture is an array of atomics. Ctrl-C stops early, and saves what there is.
--
--   scripts/run examples/buddhabrot.lua [OUT.png [MILLIONS_OF_SAMPLES [SIZE]]]
local enki = require("enki")

local output = arg[1] or "buddhabrot.png"
local millions = tonumber(arg[2] or enki.device().kind == "gpu" and 2000 or 20)
local size = math.tointeger(tonumber(arg[3] or 800))
if not (millions and millions > 0 and millions <= 30000 and size and size > 0) then
  io.stderr:write("usage: buddhabrot.lua [OUT.png [MILLIONS_OF_SAMPLES (up to 30000) [SIZE]]]\n")
  os.exit(2)
end

-- Progress is counted in blocks, so that few cells touch the live counter. Each run is kept short, because a
-- desktop resets a GPU that stays busy with one for seconds.
local BLOCK, BLOCKS_PER_RUN = 1000, 10000

local half = (size + 1) // 2
local size_run, trace, develop = enki.kernel(
  [=[
  // The longest orbits that red, green and blue count.
  const ivec3 LONGEST = ivec3(2000, 300, 40);

  uint hash(uint x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
  }

  vec2 next(vec2 z, vec2 c) { return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c; }

  // The main cardioid and the largest disc, where no orbit escapes.
  bool is_trapped(vec2 c) {
    float q = (c.x - 0.25) * (c.x - 0.25) + c.y * c.y;
    return q * (q + c.x - 0.25) < 0.25 * c.y * c.y || distance(c, vec2(-1.0, 0.0)) < 0.25;
  }

  // Once stopped, the runs that are still queued have no cells at all.
  kernel void size_run(uniform uint wanted, atomic uint stop, atomic uint cells) {
    cells.store(stop.load() == 0 ? wanted : 0);
  }

  kernel void trace(uniform uint seed, atomic uint visits[,,], atomic uint blocks_done, atomic uint stop) {
    if (stop.load() != 0) return;
    if (space.index % BLOCK == 0) blocks_done.inc();

    uint first = hash(uint(space.index) ^ hash(seed));
    vec2 c = vec2(first, hash(first + seed)) / 4294967296.0 * vec2(4.0, 2.0) - vec2(2.0, 0.0);
    if (is_trapped(c)) return;
    int steps = 0;
    for (vec2 z = c; steps < LONGEST.r && dot(z, z) < 16.0; z = next(z, c)) steps++;
    if (steps == LONGEST.r) return;

    // Each visit goes to one of three bands of orbit length. The picture is symmetric, so half of it is kept.
    int band = steps < LONGEST.b ? 2 : steps < LONGEST.g ? 1 : 0;
    vec2 z = c;
    for (int i = 1; i < steps; i++) {
      z = next(z, c);
      ivec2 pixel = ivec2(floor(vec2(abs(z.y), z.x + 1.85) * (SIZE / 2.6)));
      if (pixel.x < HALF && pixel.y >= 0 && pixel.y < SIZE) visits[band, pixel.x, pixel.y].inc();
    }
  }

  kernel void develop(in uvec3 visits[,], uniform float exposure, out vec3 color) {
    vec3 light = vec3(visits[abs(2 * space.x + 1 - SIZE) / 2, space.y]) * exposure;
    light = light.r * vec3(2.6, 0.9, 0.15) + light.g * vec3(0.6, 0.8, 0.8) + light.b * vec3(0.05, 0.35, 1.1);
    color = pow(1.0 - exp(-light), vec3(1.5));
  }
]=],
  { define = { SIZE = size, HALF = half, BLOCK = BLOCK } }
)

local visits = enki.GpuAtomicVec.new("uint", 3 * half * size):reshape(3, half, size)
local blocks_done = enki.GpuAtomic.new("uint", 0, { live = true })
local stop = enki.GpuAtomic.new("uint", 0, { live = true })
local cells = enki.GpuAtomic.new("uint")
local blocks = math.ceil(millions * 1e6 / BLOCK)

local flow = enki.flow(function()
  for first = 1, blocks, BLOCKS_PER_RUN do
    size_run:run(1, BLOCK * math.min(BLOCKS_PER_RUN, blocks - first + 1), stop, cells)
    trace:run(cells, first, visits, blocks_done, stop)
  end
end)

local finished, problem = pcall(flow.progress, flow, blocks_done, blocks)
if not finished then
  stop:store(1)
  assert(tostring(problem):find("interrupted"), problem)
end

local picture = enki.GpuVec.new("vec3", size * size):reshape(size, size)
local exposure = 0.5 * #visits / 3 / math.max(1, visits:sum())
develop(visits:view("uvec3"):reshape(half, size), exposure, picture)
picture:show()
picture:save_image(output)
print(
  ("%s %d samples in %s"):format(
    finished and "drew" or "stopped after about",
    BLOCK * blocks_done:get(),
    output
  )
)
