-- Runs an unchanged Vulkan compute shader, exposure.comp. Its indices are checked, and its atomics combine.
--
--   scripts/run examples/exposure.lua [PICTURE.npy]
--
-- PICTURE.npy holds linear light, as floats of shape (height, width, 3). Without one, it makes a glow.
local enki = require("enki")
local folder = arg[0]:gsub("[^/\\]*$", "", 1)
local input = dofile(folder .. "lib/input.lua")

local DARKEST, BRIGHTEST = -8, 4
local BINS = BRIGHTEST - DARKEST

local meter = enki.load_shader(folder .. "exposure.comp", { constants = { BINS = BINS } })

local path, blank = arg[1], enki.GpuVec.new("vec3", 640 * 360):reshape(640, 360)
local colors = path and enki.GpuVec.load(path, "vec3")
  or blank:map("vec3(9, 8, 6) * exp(-distance(vec2(space.xy), vec2(440, 100)) / 70)")
local width, height, depth = colors:shape()
if not height or depth or #colors == 0 then
  input.fail("%s must hold colours, as an array of shape (height, width, 3)", path)
end

local bins = enki.GpuVec.new("uint", BINS)
local groups = { math.ceil(width / 16), math.ceil(height / 16) }
local arguments = {
  scene = colors:map("vec4(x, 1)", "vec4"),
  bins = bins,
  stops = { darkest = DARKEST, brightest = BRIGHTEST },
}
meter:dispatch(groups, arguments)

local labels = {}
for i = 1, BINS do
  labels[i] = ("%+d stops"):format(DARKEST + i - 1)
end
bins:plot({ labels = labels })
print(meter:explain(groups, arguments))
