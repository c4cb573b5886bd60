-- Boids that flock and graze. One that has eaten enough splits in two, and one that starves dies, so only the device
-- knows how many there are. Each step sorts them by their cell of a grid, where they find their neighbours.
--
--   scripts/run examples/boids.lua [STEPS [FOLDER]]
--
-- In the window, the left button scares them, space pauses, and escape ends. With no display, every tenth step is
-- saved in the folder as a picture.
local enki = require("enki")

local RULES = {
  SIGHT = 16, -- in pixels, and the side of a cell: so all that a boid sees lies in the nine cells around it
  SPEED = 1.5,
  ALIGNMENT = 0.15,
  COHESION = 0.004,
  SEPARATION = 0.25,
  FEAR = 60, -- the distance at which they flee
  GROWTH = 0.006, -- of a cell's grass in a step, up to 1
  BITE = 0.06, -- the share of it that is eaten in a step, by however many are there
  HUNGER = 0.004, -- the energy that a step costs. A boid splits at 2.
}

local Boid = enki.struct("struct Boid { vec2 place; vec2 heading; float energy; };")

local kernels = enki.kernels(
  [=[
  ivec2 cell_of(vec2 place, ivec2 cells) { return ivec2(place / SIGHT) % cells; }

  // The world's edges join, so the shortest way may cross one.
  vec2 way(vec2 from, vec2 to, vec2 world) { return to - from - world * round((to - from) / world); }

  kernel void hatch(uniform vec2 world, append Boid flock) {
    Random r = random(1);
    float angle = 2 * PI * r.next_float();
    flock.push(Boid(vec2(r.next_float(), r.next_float()) * world, vec2(cos(angle), sin(angle)), 2 * r.next_float()));
  }

  // The counting sort: count, scan the counts, and give each boid the next place in its cell's stretch.
  kernel void count(in Boid boid, atomic int counts[,]) { counts[cell_of(boid.place, counts.size)].inc(); }

  kernel void place(in Boid boid, atomic int cursors[,], out Boid sorted[]) {
    sorted[cursors[cell_of(boid.place, cursors.size)].inc()] = boid;
  }

  // Each cursor has ended at the end of its cell's stretch.
  kernel void live(in Boid boid, in Boid sorted[], in int ends[,], in int counts[,], in float grass[,],
                   uniform vec2 hawk, uniform float fright, append Boid survivors, append Boid newborn) {
    vec2 world = vec2(grass.size * SIGHT), turn = vec2(0.0), apart = vec2(0.0);
    ivec2 home = cell_of(boid.place, grass.size);
    float company = 0.0;
    for (int i = 0; i < 9; i++) {
      ivec2 cell = (home + ivec2(i % 3, i / 3) - 1 + grass.size) % grass.size;
      for (int other = ends[cell] - counts[cell]; other < ends[cell]; other++) {
        vec2 to = way(boid.place, sorted[other].place, world);
        float nearness = max(1.0 - length(to) / SIGHT, 0.0);
        company += nearness; // itself too, so never 0
        turn += nearness * (ALIGNMENT * sorted[other].heading + COHESION * to);
        apart -= SEPARATION * nearness * to / (1.0 + dot(to, to));
      }
    }
    vec2 away = way(hawk, boid.place, world);
    turn = turn / company + apart + fright * max(1.0 - length(away) / FEAR, 0.0) * away / SIGHT;

    Boid next = boid;
    if (length(boid.heading + turn) > 0.0) next.heading = normalize(boid.heading + turn);
    next.place = mod(boid.place + SPEED * next.heading, world);
    next.energy += BITE * grass[home] / counts[home] - HUNGER;
    if (next.energy >= 2.0) {
      next.energy /= 2.0;
      newborn.push(Boid(next.place, vec2(-next.heading.y, next.heading.x), next.energy));
    }
    if (next.energy > 0.0) survivors.push(next);
  }

  // After the survivors, so that a full flock turns away only the newborn.
  kernel void join(in Boid boid, append Boid flock) { flock.try_push(boid); }

  kernel void grow(in int count, inout float grass) {
    grass = min(grass * (count > 0 ? 1.0 - BITE : 1.0) + GROWTH, 1.0);
  }

  // A streak, from red when starving to white when about to split. Where two cross, the greater word stays.
  kernel void mark(in Boid boid, atomic uint marks[,]) {
    vec3 color = min(vec3(1.0, 0.2, 0.1) + boid.energy * vec3(0.0, 0.65, 0.45), 1.0);
    for (int i = 0; i < 6; i++) {
      ivec2 at = ivec2(boid.place - i * boid.heading + vec2(marks.size)) % marks.size;
      marks[at].fetch_max(packUnorm4x8(vec4(color, 1.0 - 0.15 * i)));
    }
  }

  kernel void paint(inout uint mark, in float grass[,], out vec3 color) {
    vec2 among = (vec2(space.xy) + 0.5) / SIGHT - 0.5, part = fract(among);
    ivec2 cell = ivec2(floor(among));
    float height = mix(mix(grass.clamped(cell), grass.clamped(cell + ivec2(1, 0)), part.x),
                       mix(grass.clamped(cell + ivec2(0, 1)), grass.clamped(cell + 1), part.x), part.y);
    vec4 boid = unpackUnorm4x8(mark);
    color = mix(mix(vec3(0.04, 0.03, 0.06), vec3(0.05, 0.35, 0.2), height), boid.rgb, boid.a);
    mark = 0u;
  }
]=],
  { use = { Boid }, define = RULES }
)

---@class World
---@field flock enki.GpuQueue
---@field grass enki.GpuVec
local World = { RULES = RULES }
World.__index = World

---@param columns integer of cells, 3 at least
---@param rows integer the same
---@param boids integer to start with
---@param capacity integer
---@return World
function World.new(columns, rows, boids, capacity)
  local width, height = columns * RULES.SIGHT, rows * RULES.SIGHT
  local world = setmetatable({
    flock = enki.GpuQueue.new(Boid, capacity),
    survivors = enki.GpuQueue.new(Boid, capacity),
    newborn = enki.GpuQueue.new(Boid, capacity),
    sorted = enki.GpuVec.new(Boid, capacity),
    counts = enki.GpuVec.new("int", columns * rows):reshape(columns, rows),
    grass = enki.GpuVec.new("float", columns * rows):fill(1):reshape(columns, rows),
    marks = enki.GpuVec.new("uint", width * height):reshape(width, height),
    picture = enki.GpuVec.new("vec3", width * height):reshape(width, height),
  }, World)
  kernels.hatch:run(boids, { width, height }, world.flock)
  return world
end

--- Reads nothing back.
---@param hawk? number[] a place to flee from
function World:step(hawk)
  local flock, survivors, counts, sorted = self.flock, self.survivors, self.counts, self.sorted
  enki.flow(function()
    kernels.count(flock, counts:fill(0))
    local starts <close> = counts:scan()
    local cursors <close> = starts:reshape(counts:shape())
    kernels.place:run_unchecked(flock, flock, cursors, sorted)

    local fright = hawk and 1 or 0
    kernels.live:run(
      flock,
      sorted,
      sorted,
      cursors,
      counts,
      self.grass,
      hawk or { 0, 0 },
      fright,
      survivors,
      self.newborn
    )
    kernels.join(self.newborn, survivors)
    kernels.grow(counts, self.grass)
    flock:clear()
    self.newborn:clear()
  end)
  self.flock, self.survivors = survivors, flock
end

---@return enki.GpuVec
function World:draw()
  kernels.mark(self.flock, self.marks)
  kernels.paint(self.marks, self.grass, self.picture)
  return self.picture
end

if ... == "examples.boids" then
  return World
end

local steps, folder = arg[1] and (math.tointeger(tonumber(arg[1])) or 0), arg[2] or "."
if steps and steps < 1 then
  io.stderr:write("usage: boids.lua [STEPS [FOLDER]], with a whole number of steps from 1 up\n")
  os.exit(2)
end

local world, step = World.new(50, 36, 400, 20000), 0
local width, height = world.picture:shape()
local has_window, window = pcall(enki.window, width, height, { title = "Boids" })
if has_window then
  while step ~= steps and window:is_open() and not window:is_down("escape") do
    local x, y, is_pressed = window:mouse()
    if not window:is_down("space") then
      world:step(is_pressed and { x, y } or nil)
      step = step + 1
    end
    window:show(world:draw())
  end
else
  io.stderr:write(tostring(window):match("enki%[[^\n]*") or tostring(window), "\n")
  steps = steps or 600
  while step < steps do
    world:step()
    step = step + 1
    if step % 10 == 0 or step == steps then
      world:draw():save_image(("%s/boids-%04d.png"):format(folder, step))
    end
  end
  print(("saved the frames as %s/boids-*.png"):format(folder))
end
print(("%d boids after %d steps"):format(#world.flock, step))
