--- Refuses to read a file as a format that it does not have, or to write one under another format's name.
local errors = require("enki.errors")
local formats = require("enki.files.formats")
local npy = require("enki.files.npy")
local text = require("enki.files.text")
local types = require("enki.types")

local guard = {}

---@param of? enki.Type
---@return boolean
local function is_byte(of)
  return of == types.named.uint8_t or of == types.named.int8_t
end

--- Leaves the reader where it was.
---@param reader enki.Reader
---@param of? enki.Type that it is to be read as
function guard.expect_raw(reader, of)
  local start = is_byte(of) and "" or reader:peek(formats.START_BYTES)
  local format = formats.by_content(start, reader.path)
  -- A fill with the 16-bit number 2608 is also lines of "0", and only the type tells which is meant.
  if format and not (of and of.size == 2 and text.is_fill(start, 2)) then
    reader:fail(
      ("it is %s, not raw %s"):format(format.name, of and of.name .. " elements" or "bytes"),
      ('%s. If it really is raw, load it as "uint8_t", then call :view(type)'):format(format.advice.load)
    )
  end
end

--- Leaves the reader after the magic string. A file that ends inside that is a truncated one, and passes.
---@param reader enki.Reader
function guard.expect_npy(reader)
  local start = reader:read_up_to(#npy.MAGIC)
  if start ~= npy.MAGIC:sub(1, #start) then
    local format = formats.by_content(start .. reader:read_up_to(formats.START_BYTES - #start), reader.path)
    if format then
      reader:fail(("it is %s, not a .npy file"):format(format.name), format.advice.load)
    end
    reader:fail("it is not a .npy file", "if it is raw bytes, give it another name, such as .bin")
  end
end

--- For a file that is not what a decoder expects: raises if it is in another known format.
---@param reader enki.Reader at its start
---@param expected enki.Format
function guard.expect(reader, expected)
  local format = formats.by_content(reader:peek(formats.START_BYTES), reader.path)
  if format and format ~= expected then
    reader:fail(("it is %s, not %s"):format(format.name, expected.name), format.advice.load)
  end
end

---@param path string
---@param promised enki.Format
---@param instead string what the call writes
local function refuse_name(path, promised, instead)
  errors.raise(
    "argument",
    ("%s is named as %s, but %s"):format(path, promised.name, instead),
    promised.advice.save
  )
end

--- For a vec that is to be saved as raw bytes.
---@param path string
---@param vec enki.GpuVec
---@param of enki.Type
function guard.check_raw_name(path, vec, of)
  local promised = formats.by_name(path)
  if not promised or promised == formats.RAW then
    return
  elseif is_byte(of) then
    local start <close> = vec:slice(1, math.min(#vec, formats.START_BYTES))
    if formats.fits_name(start:to_bytes(), path) then
      return
    end
  end
  refuse_name(path, promised, ("save would write raw %s elements"):format(of.name))
end

---@param path string
---@param written enki.Format
---@param instead string
local function check_name(path, written, instead)
  local promised = formats.by_name(path)
  if promised and promised ~= written then
    refuse_name(path, promised, instead)
  end
end

---@param path string
function guard.check_png_name(path)
  check_name(path, formats.PNG, "save_image writes only PNG, for a name such as .png")
end

---@param path string
function guard.check_csv_name(path)
  check_name(path, formats.TEXT, "write_csv writes only text, for a name such as .csv")
end

return guard
