--- From a vec to pixels, and v:save_image.
local check = require("enki.check")
local colormaps = require("enki.pictures.colormaps")
local common = require("enki.algorithms.common")
local core = require("enki.core")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local guard = require("enki.files.guard")
local summarize = require("enki.algorithms.summarize")
local types = require("enki.types")

local classes = core.classes

local image = {}

image.OPTIONS =
  { colormap = "string|table", scale = "string", min = "number", max = "number", flip = "boolean" }

local SCALES = { linear = true, log = true }
-- What libpng writes and reads by default.
local LONGEST_SIDE = 1000000

--- The range that shows every finite value.
---@param vec enki.GpuVec
---@param is_log boolean
---@return number low, number high
local function own_range(vec, is_log)
  local summary = summarize(vec, #vec)[1]
  local low = summary.least
  if low and is_log and low <= 0 then
    -- Below the least positive value, so that a count of 1 does not look like a count of 0.
    low = summary.least_positive and math.max(summary.least_positive / 2, 2 ^ -1074)
  end
  return low or 1, low and summary.greatest or 1
end

--- The struct Scale of shaders/pictures/paint.glsl.
---@param low number
---@param high number
---@param is_log boolean
---@return table<string, number>
local function scale_of(low, high, is_log)
  local unit = math.floor(math.log(math.max(math.abs(low + 0.0), math.abs(high + 0.0), 2 ^ -1074), 2)) - 59
  -- In two steps, because 2^-unit itself can overflow.
  local first, second = 2.0 ^ (-unit // 2), 2.0 ^ (-unit - -unit // 2)
  -- Floats have too few digits for the logarithms of a narrow range, over which they are a straight line anyway.
  local is_curved = is_log and high / low > 1.001
  local log_low = is_curved and math.log(low, 2) or 0
  return {
    low = math.floor(low * first * second),
    high = math.floor(high * first * second),
    unit = unit,
    log_exponent = math.floor(log_low),
    log_fraction = log_low % 1,
    log_span = is_curved and math.log(high, 2) - log_low or 0,
  }
end

--- A negative integer stands for its bits, as min and max give them, unless that puts the ends out of order.
---@param options enki.ImageOptions
---@return enki.ImageOptions
local function with_unsigned_range(options)
  local read = {}
  for name, value in pairs(options) do
    local is_bits = (name == "min" or name == "max") and math.type(value) == "integer" and value < 0
    read[name] = is_bits and value + 2.0 ^ 64 or value
  end
  return read.max and (read.min or 0) <= read.max and read or options
end

---@param options enki.ImageOptions
local function check_range(options)
  if options.scale and not SCALES[options.scale] then
    errors.raise(
      "argument",
      errors.describe(options.scale) .. " is not a scale",
      errors.choices(options.scale, SCALES)
    )
  end
  local floor = options.scale == "log" and 0 or -math.huge
  for _, name in ipairs({ "min", "max" }) do
    local bound = options[name]
    if bound and not (bound > floor and bound < math.huge) then
      local wanted = floor == 0 and "finite, and above 0 on a log scale" or "finite"
      errors.raise("argument", ("the option '%s' must be %s, not %s"):format(name, wanted, bound))
    end
  end
  if options.min and options.max and options.min >= options.max then
    errors.raise(
      "argument",
      ("min must be below max, but they are %s and %s"):format(options.min, options.max)
    )
  end
end

---@param method string
---@param vec enki.GpuVec
---@return integer width, integer height
local function own_sides(method, vec)
  local width, height, depth = vec:shape()
  if not height then
    errors.raise(
      "argument",
      ("%s needs a width and a height, and this vec has no shape"):format(method),
      "give it one with v:reshape(width, height); vec:plot() draws a flat vec"
    )
  elseif depth and depth ~= 1 then
    errors.raise(
      "argument",
      ("%s draws two dimensions, and this vec is %d x %d x %d"):format(method, width, height, depth),
      (width == 3 or width == 4)
          and ('to take the first side as colours, load it with a type such as "u8vec%d"'):format(width)
        or "draw one layer, as in v:slice(1, width * height):reshape(width, height)"
    )
  end
  return width, height --[[@as integer]]
end

--- Checks the arguments that every picture has. With no sides, the options come first.
---@param method string
---@param vec any
---@param width any
---@param height any
---@param options any
---@return integer width, integer height, any options
function image.check(method, vec, width, height, options)
  local of = check.vec(method, vec)
  local scalar, channels = types.components(of)
  if scalar.shape ~= "scalar" or channels == 2 then
    errors.raise(
      "argument",
      ("%s draws scalars, or vectors of 3 or 4 as colours, not %s"):format(method, of.name)
    )
  end
  if (width == nil or type(width) == "table") and height == nil and not (width and options) then
    options, width, height = width or options, own_sides(method, vec)
  end
  local hint = "give both sides before the options, or neither for a vec with a shape"
  width, height = check.count("the width", width, hint), check.count("the height", height, hint)
  if (width + 0.0) * height ~= #vec then
    errors.raise(
      "argument",
      ("a picture of %d x %d needs %.0f elements, and the vec has %d"):format(
        width,
        height,
        (width + 0.0) * height,
        #vec
      )
    )
  end
  return width, height, options
end

---@param vec enki.GpuVec
---@param width integer
---@param height integer
---@param options enki.ImageOptions
---@param is_gray? boolean whatever the colour map
---@return enki.GpuVec pixels of uint, each four bytes of RGBA
function image.paint(vec, width, height, options, is_gray)
  local of, is_log = types.resolve(vec:type()), options.scale == "log"
  options = of == types.named.uint64_t and with_unsigned_range(options) or options
  check_range(options)
  local colors = colormaps(options.colormap or "viridis")
  local scalar, channels = types.components(of)
  local full_color = types.is_integer(scalar) and 255 or 1
  local low, high = 0, full_color --[[@as number]]
  if of.shape == "vector" and (options.colormap or is_log) then
    errors.raise(
      "argument",
      ("%s elements are colours already, so they take no colormap or log scale"):format(of.name)
    )
  elseif of.shape == "scalar" and not (options.min and options.max) then
    low, high = own_range(vec, is_log)
  end
  low, high = options.min or math.min(low, options.max or low), options.max or high
  local stops <close> = classes.GpuVec.constructors.new("vec3", is_gray and colormaps("gray") or colors)
  local pixels = core.uninitialized_vec("uint", #vec)
  local space = classes.Space.constructors.gpu_xy(width, height)
  local define = common.describe_bits(scalar)
  define.BITS, define.CHANNELS, define.OPAQUE = types.vector(define.KEY, channels), channels, full_color
  local bits <close> = vec:view(define.BITS.name)
  embedded("pictures/paint", define):run(
    space,
    bits,
    options.flip or false,
    scale_of(low, high, is_log),
    stops,
    pixels
  )
  return pixels
end

---@param vec enki.GpuVec
---@param path string
---@param width? integer
---@param height? integer
---@param options? enki.ImageOptions
function image.save_image(vec, path, width, height, options)
  check.vec("save_image", vec)
  check.path("vec:save_image(path)", path)
  guard.check_png_name(path)
  width, height, options = image.check("save_image", vec, width, height, options)
  if math.max(width, height) > LONGEST_SIDE then
    errors.raise("limit", ("a PNG has sides of %d at most, not %d x %d"):format(LONGEST_SIDE, width, height))
  end
  local pixels <close> = image.paint(vec, width, height, errors.options("save_image", options, image.OPTIONS))
  core.replace_file(path, function(file)
    return core.write_png(file, pixels:to_bytes(), width, height)
  end)
end

return image
