-- A typical use of enki, which the sweeps break at every point. It raises unless each result is right.
return function()
  local enki = require("enki")
  local Point = enki.struct("struct Point { vec2 at; uint id; };")
  local survey = enki.kernel(
    [=[
      kernel void survey(in Point p, uniform float edge, atomic uint count, append uint far, atomic uint seen[uint]) {
        if (p.at.x > edge) { count.fetch_add(1); far.push(p.id); }
        seen[p.id % 2].fetch_add(1);
      }
    ]=],
    { use = { Point } }
  )
  local points = enki.GpuVec.new(Point, { { at = { 1, 0 }, id = 4 }, { at = { 7, 0 }, id = 5 } })
  local count, far = enki.GpuAtomic.new("uint"), enki.GpuQueue.new("uint", 4)
  local seen <close> = enki.GpuAtomicMap.new("uint", "uint", 4)
  local large = enki.GpuVec.new("uint", 5000)
  local start, finish
  enki.flow(function(flow)
    start = flow:mark()
    survey(points, 5, count, far, seen)
    large:fill(3):slice(2, 3):write({ 8, 9 })
    finish = flow:mark()
  end)
  -- Too many arguments for the push constants, in a batch of its own.
  local spilled, ones = enki.GpuVec.new("int", 1), { 1, 1, 1, 1 }
  local spill =
    enki.kernel("kernel void spill(uniform int a, uniform i64vec4 b[8], out int y) { y = a + int(b[7].w); }")
  enki.wait()
  spill(7, { ones, ones, ones, ones, ones, ones, ones, ones }, spilled)
  assert(spilled[1] == 8, "wrong spilled arguments")
  local copy = large:clone()
  large:free()
  assert(count:fetch_add(1) == 1 and count:get() == 2, "wrong count")
  assert(#far == 1 and far:to_table()[1] == 5, "wrong queue")
  assert(seen:get(0) == 1 and seen:to_table()[1] == 1, "wrong map")
  assert(copy[3] == 9 and copy:to_bytes():byte(-4) == 3 and points:get(2).id == 5, "wrong vec")
  assert(finish - start >= 0, "wrong time")
end
