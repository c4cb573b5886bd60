--- v:save and GpuVec.load: .npy files and raw bytes, a chunk at a time.
local Reader = require("enki.files.reader")
local check = require("enki.check")
local chunks = require("enki.files.chunks")
local core = require("enki.core")
local dtype = require("enki.files.dtype")
local embedded = require("enki.embedded")
local errors = require("enki.errors")
local formats = require("enki.files.formats")
local guard = require("enki.files.guard")
local npy = require("enki.files.npy")
local types = require("enki.types")

local files = {}

local MAX_LENGTH = (1 << 31) - 1

---@param path string
---@return boolean
local function is_npy(path)
  return formats.by_name(path) == formats.NPY
end

--- core.recode, which is skipped when it would change nothing.
---@param bytes string
---@param from_size integer
---@param to_size integer
---@param moves enki.Move[]
---@return string?, integer?, enki.Move?
local function recode(bytes, from_size, to_size, moves)
  local changes = from_size ~= to_size
  for _, move in ipairs(moves) do
    changes = changes or move.swapped or move.from ~= move.to or move.from_offset ~= move.to_offset
  end
  if changes then
    return core.recode(bytes, from_size, to_size, moves)
  end
  return bytes
end

--- The first `count` of a list, last first: NumPy lists the fastest axis last, and enki first.
---@param list integer[]
---@param count integer
---@return integer[]
local function reversed(list, count)
  local turned = {}
  for i = 1, count do
    turned[i] = list[count + 1 - i]
  end
  return turned
end

---@param vec enki.GpuVec
---@param path string
function files.save(vec, path)
  local of = check.vec("save", vec)
  check.path("vec:save(path)", path)
  local item, axes = dtype.unwrap(of)
  local header, stored_size, moves = "", item.size, {}
  if is_npy(path) then
    local descr = dtype.describe(item)
    local stored = dtype.parse(descr, error)
    local sides = { vec:shape() }
    header = npy.header(descr, table.move(axes, 1, #axes, #sides + 1, reversed(sides, #sides)))
    stored_size, moves = stored.size, dtype.reverse(dtype.moves(stored, item, error))
  else
    guard.check_raw_name(path, vec, of)
  end
  core.replace_file(path, function(file)
    local problem = file:write(header)
    for first, count in chunks(#vec, of.size) do
      if problem then
        break
      end
      local part <close> = vec:slice(first, first + count - 1)
      problem = file:write((recode(part:to_bytes(), item.size, stored_size, moves)))
    end
    return problem
  end)
end

--- What a file holds, and how it becomes a vec.
---@class enki.Contents
---@field type enki.Type of the vec's elements
---@field length number
---@field sides? integer[] of a shaped vec
---@field item enki.Type the scalar or struct that the elements are made of
---@field stored_size integer of an item in the file
---@field moves enki.Move[]
---@field fortran_axes? integer[][] the extent and the C stride of each axis, fastest in the file first

---@param reader enki.Reader
---@param of enki.Type
---@return enki.Contents
local function raw_contents(reader, of)
  local size = reader:bytes_left() or reader:fail("raw bytes need a file whose size is known, not a pipe")
  guard.expect_raw(reader, of)
  if size % of.size ~= 0 then
    reader:fail(
      ("%d bytes are not a whole number of %s elements, at %d bytes each"):format(size, of.name, of.size)
    )
  end
  return { type = of, length = size // of.size, item = of, stored_size = of.size, moves = {} }
end

--- Nothing if Fortran order and C order are the same for this shape.
---@param shape integer[]
---@return integer[][]?
local function fortran_axes(shape)
  local axes, stride = {}, 1
  for axis = #shape, 1, -1 do
    if shape[axis] > 1 then
      table.insert(axes, 1, { shape[axis], stride })
    end
    stride = stride * shape[axis]
  end
  return #axes > 1 and stride ~= 0 and axes or nil
end

--- Nothing if the first `count` axes of a file make no grid.
---@param shape integer[]
---@param count integer
---@return integer[]?
local function grid_sides(shape, count)
  local sides = reversed(shape, count)
  -- Only an empty array can have so long a side.
  return (count == 2 or count == 3) and math.max(table.unpack(sides)) <= MAX_LENGTH and sides or nil
end

---@param reader enki.Reader
---@param wanted? enki.Type
---@return enki.Contents
local function npy_contents(reader, wanted)
  ---@type enki.Fail
  local function fail(cause, hint)
    reader:fail(cause, hint)
  end
  guard.expect_npy(reader)
  local header = npy.read_header(reader)
  local stored, shape = dtype.parse(header.descr, fail), header.shape
  local of = wanted
    or stored.scalar
    or fail("it holds " .. dtype.name(stored), "pass a type from enki.struct that has those fields")
  local item, axes = dtype.unwrap(of)
  local moves = dtype.moves(stored, item, fail)
  for axis, extent in ipairs(axes) do
    if shape[#shape - #axes + axis] ~= extent then
      fail(
        ("its shape is %s, and %s needs one that ends in %s"):format(
          npy.show_shape(shape),
          of.name,
          table.concat(axes, ", ")
        ),
        "to group numbers whatever their shape, load them with no type and use :view"
      )
    end
  end
  local items, left = dtype.count(shape), reader:bytes_left()
  if left and left < items * stored.size then
    fail(
      ("it is truncated: the shape %s needs %.0f bytes of data, and there are %d"):format(
        npy.show_shape(shape),
        items * stored.size,
        left
      )
    )
  end
  return {
    type = of,
    length = items / dtype.count(axes),
    sides = grid_sides(shape, #shape - #axes),
    item = item,
    stored_size = stored.size,
    moves = moves,
    fortran_axes = header.fortran_order and fortran_axes(shape) or nil,
  }
end

--- The next items of the file, in enki's layout.
---@param reader enki.Reader
---@param contents enki.Contents
---@param done integer items before these
---@param count integer
---@return string
local function read_items(reader, contents, done, count)
  local stored = reader:read(count * contents.stored_size, "the data")
  local bytes, misfit, move = recode(stored, contents.stored_size, contents.item.size, contents.moves)
  if move then
    reader:fail(
      ("item %d, of type %s, does not fit the type %s"):format(
        done + misfit + 1,
        move.from.name,
        move.to.name
      )
    )
  end
  return bytes --[[@as string]]
end

---@param reader enki.Reader
---@param contents enki.Contents
---@param vec enki.GpuVec
local function read_in_order(reader, contents, vec)
  local items_each = contents.type.size // contents.item.size
  for first, count in chunks(#vec, math.max(contents.type.size, items_each * contents.stored_size)) do
    vec:write(read_items(reader, contents, (first - 1) * items_each, count * items_each), first)
  end
end

---@param reader enki.Reader
---@param contents enki.Contents
---@param vec enki.GpuVec
local function read_transposed(reader, contents, vec)
  local new, item = core.classes.GpuVec.constructors, types.carrier(contents.item)
  local items <close> = vec:view(item --[[@as enki.Struct]])
  local axes <close> = new.new("ivec2", contents.fortran_axes)
  local scatter = embedded("files/transpose", { T = item })
  for first, count in chunks(#items, math.max(contents.item.size, contents.stored_size)) do
    local chunk <close> = new.from_bytes(item, read_items(reader, contents, first - 1, count))
    scatter:run_unchecked(count, chunk, first - 1, axes, items)
  end
end

---@param class "GpuVec"|"GpuAtomicVec"
---@param path string
---@param written? enki.ElementType
---@return enki.GpuVec
local function load(class, path, written)
  check.path(("enki.%s.load(path, type)"):format(class), path)
  local wanted = written ~= nil and types.resolve(written) or nil
  if not wanted and not is_npy(path) then
    local existing <close> = Reader.try_open(path)
    if existing then
      guard.expect_raw(existing)
    end
    errors.raise(
      "argument",
      ("%s is not named .npy, so it is raw bytes and needs a type"):format(path),
      'give the type of its elements, as in load(path, "float"); enki.read_csv reads text, and GpuVec.load_image a PNG'
    )
  end
  local reader <close> = Reader.open(path)
  local contents = (is_npy(path) and npy_contents or raw_contents)(reader, wanted --[[@as enki.Type]])
  if contents.length > MAX_LENGTH then
    errors.raise("limit", ("%s holds %.0f elements, and the most is 2^31 - 1"):format(path, contents.length))
  end
  local vec = core.classes[class].constructors.new(written or contents.type.name, contents.length)
  local read = contents.fortran_axes and read_transposed or read_in_order
  read(reader, contents, vec)
  if contents.sides then
    core.set_shape(vec, table.unpack(contents.sides))
  end
  return vec
end

---@param class "GpuVec"|"GpuAtomicVec"
---@return fun(path: string, type?: enki.ElementType): enki.GpuVec
function files.loader(class)
  return function(path, written)
    return load(class, path, written)
  end
end

return files
