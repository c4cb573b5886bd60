--- GpuVec.load_image.
local Reader = require("enki.files.reader")
local check = require("enki.check")
local core = require("enki.core")
local errors = require("enki.errors")
local formats = require("enki.files.formats")
local guard = require("enki.files.guard")
local types = require("enki.types")
local unfinished = require("enki.files.unfinished")

---@class enki.PngDecoder
---@field start fun(self, file: enki.File, bytes?: integer): integer, integer gives the width and the height
---@field read_band fun(self, pixels: enki.GpuVec): boolean writes the next rows, and says whether there are more

---@param written? enki.ElementType
---@return enki.Type
local function pixel_type(written)
  if written == nil then
    written = "u8vec4"
  end
  local of = types.resolve(written)
  local scalar = types.components(of)
  if
    scalar.shape ~= "scalar"
    or not (scalar.number == "float" or scalar.number == "unsigned" and scalar.size <= 2)
  then
    errors.raise(
      "argument",
      ("load_image gives uint8_t, uint16_t or floats, or vectors of those, not %s"):format(of.name),
      "load it as one of those, then convert it with :map"
    )
  end
  return of
end

---@param path string
---@param written? enki.ElementType
---@return enki.GpuVec
return function(path, written)
  check.path("enki.GpuVec.load_image(path)", path)
  local of = pixel_type(written)
  local reader <close> = Reader.open(path)
  guard.expect(reader, formats.PNG)
  ---@type enki.PngDecoder
  local decoder <close> = core.png_decoder(path)
  local width, height = decoder:start(reader.file, reader:bytes_left())
  local made <close> = unfinished()
  made[1] = core.uninitialized_vec(of, width * height)
  repeat
    local has_more = decoder:read_band(made[1])
  until not has_more
  core.set_shape(made[1], width, height)
  return table.remove(made)
end
