---@meta enki
-- The public module, for editors. Nothing loads the files of this folder.
-- luacheck: no unused

--- GPU compute for Lua, built around atomics.
---@class enki
---@field _VERSION string
---@field GpuAtomic enki.GpuAtomic.class
---@field GpuVec enki.GpuVec.class
---@field GpuAtomicVec enki.GpuAtomicVec.class
---@field GpuQueue enki.GpuQueue.class
---@field GpuAtomicMap enki.GpuAtomicMap.class
---@field Space enki.Space.class
local enki = {}

--- A GLSL name such as "float", "u8vec4" or "mat3", an alias such as "f32", or a struct.
---@alias enki.ElementType "float"|"double"|"int"|"uint"|"int64_t"|"uint64_t"|"vec2"|"vec3"|"vec4"|string|enki.Struct

---@class enki.Struct
---@field name string
---@field size integer in bytes, with its padding

---@class enki.StructOptions
---@field define? table<string, string|number|boolean|enki.Struct> macros, as in `{ T = "float", N = 4 }`
---@field use? enki.Struct[] structs that the source names

---@class enki.KernelOptions: enki.StructOptions
---@field combine? boolean false runs every atomic as written
---@field emulate? boolean true emulates float atomics, even where the device has them
---@field fast_math? boolean true lets the driver reorder and approximate float arithmetic
---@field reproducible? boolean true makes float sums exact, and keeps pushes in the order of their cells

---@class enki.ShaderOptions: enki.KernelOptions
---@field constants? table<string|integer, number|boolean> specialization constants, by name or id

--- A column's name, or else its number from 1.
---@alias enki.ColumnKey string|integer

---@class enki.ReadCsvOptions
---@field columns? enki.ColumnKey[] those to read
---@field types? string|table<enki.ColumnKey, string> a scalar type or "text", for all columns or for each
---@field separator? string one character; " " is any run of spaces and tabs
---@field decimal? "."|"," the decimal mark; thousands may then be parted by the other
---@field header? boolean whether the first row holds names
---@field skip? integer lines above the table
---@field rows? integer the most to read
---@field missing? string[] more spellings of NaN
---@field comments? boolean whether a line that starts with # is a comment

---@class enki.WriteCsvOptions
---@field labels? table<enki.ColumnKey, string[]> for each column of codes, which count from 0
---@field order? enki.ColumnKey[] the columns that come first; the others follow, sorted

---@class enki.InitOptions
---@field device? "cpu"|"gpu"|string|integer a kind, part of a name, or a device's `index`
---@field memory_limit? number in bytes

---@class enki.Device
---@field name string
---@field driver string
---@field kind "gpu"|"cpu"
---@field index integer what `enki.init` and ENKI_DEVICE take
---@field memory integer in bytes
---@field max_allocation integer bytes in one resource
---@field max_tile_cells integer
---@field shared_memory integer bytes for one tile
---@field subgroup_size integer
---@field float64 boolean
---@field float16 boolean
---@field int8 boolean
---@field int16 boolean
---@field int64_atomics boolean
---@field shared_int64_atomics boolean
---@field float_atomic_add boolean
---@field shared_float_atomic_add boolean
---@field double_atomic_add boolean
---@field shared_double_atomic_add boolean
---@field subgroup_vote boolean
---@field subgroup_arithmetic boolean
---@field subgroup_ballot boolean
---@field subgroup_shuffle boolean
---@field subgroup_shuffle_relative boolean
---@field subgroup_clustered boolean
---@field subgroup_quad boolean
---@field subgroup_extended_types boolean
---@field fences boolean
---@field timestamps boolean
---@field live_atomics boolean
---@field shared_atomics boolean

---@class enki.Memory
---@field used integer bytes that resources hold
---@field reserved integer bytes taken from the device

--- Compiles GLSL source, and returns each `kernel` in it, in order.
---@param source string
---@param options? enki.KernelOptions
---@return enki.Kernel ...
function enki.kernel(source, options) end

--- `enki.kernel`, with the kernels in a table by name.
---@param source string
---@param options? enki.KernelOptions
---@return table<string, enki.Kernel>
function enki.kernels(source, options) end

--- `enki.kernel`, for the source in a file.
---@param path string
---@param options? enki.KernelOptions
---@return enki.Kernel ...
function enki.load(path, options) end

--- Compiles a Vulkan GLSL compute shader, as it is.
---@param source string
---@param options? enki.ShaderOptions
---@return enki.Shader
function enki.shader(source, options) end

--- `enki.shader`, for the source in a file.
---@param path string
---@param options? enki.ShaderOptions
---@return enki.Shader
function enki.load_shader(path, options) end

--- Returns each struct that the source declares, in order, as an element type.
---@param source string
---@param options? enki.StructOptions
---@return enki.Struct ...
function enki.struct(source, options) end

--- Reads a table of text. Whole numbers are `int64_t`, others `double`, and an empty cell is NaN.
---@param path string
---@param options? enki.ReadCsvOptions
---@return table<enki.ColumnKey, enki.GpuVec> columns
---@return table<enki.ColumnKey, string[]> labels of the text columns: a code stands for `list[code + 1]`
---@return enki.ColumnKey[] order of the columns
function enki.read_csv(path, options) end

--- Writes vecs of one length as CSV. A failure leaves the old file whole.
---@param path string
---@param columns table<enki.ColumnKey, enki.GpuVec> by name, or a list for a file with no header
---@param options? enki.WriteCsvOptions
function enki.write_csv(path, columns, options) end

--- Calls `body`, submits its work as one batch, and returns without waiting.
---@param body fun(flow: enki.Flow)
---@return enki.Flow
function enki.flow(body) end

--- A new vec from a GLSL expression in these names, such as "a * b". One at least is a vec.
---@param expression string
---@param names enki.Names
---@param type? enki.ElementType of the result; by default the expression's own
---@return enki.GpuVec
function enki.map(expression, names, type) end

--- Opens a window with an inside of this size. Raises `device` if there is no display.
---@param width integer
---@param height integer
---@param options? enki.WindowOptions
---@return enki.Window
function enki.window(width, height, options) end

--- Chooses the device. Optional, and only before the first kernel or resource.
---@param options? enki.InitOptions
---@return enki.Device
function enki.init(options) end

--- The device in use. Opens it if need be.
---@return enki.Device
function enki.device() end

--- Every device that enki can use.
---@return enki.Device[]
function enki.devices() end

---@return enki.Memory
function enki.memory() end

--- Waits for all work, and raises its fault if it had one.
function enki.wait() end

--- Stops the kernels that are running or queued. What they were writing is unspecified.
function enki.cancel() end

--- The cost of one kernel, method or kind of transfer.
---@class enki.ProfileRow
---@field name string
---@field kind "kernel"|"method"|"transfer"
---@field place? string where a kernel is declared, as "file.lua:12"
---@field calls integer
---@field device_time number in seconds
---@field compile_time number in seconds
---@field bytes? integer of a transfer
---@field not_combined table<string, string> the reason, by parameter

--- Calls `body`, waits for its work, and returns what that cost, most first. The list prints as a table.
---@param body fun()
---@return enki.ProfileRow[]
function enki.profile(body) end

--- Wall-clock seconds since some fixed moment.
---@return number
function enki.clock() end

--- The cells to run: a count, a Space, a vec's length, or the value of a queue or an atomic on the device.
---@alias enki.Cells number|enki.Space|enki.GpuVec|enki.GpuQueue|enki.GpuAtomic

--- Calling it is `run`, over the common length of its per-cell arguments.
---@class enki.Kernel
---@overload fun(...: any)
local Kernel = {}

--- Runs the kernel once for each cell. Refuses arguments that could race.
---@param space enki.Cells
---@param ... any
function Kernel:run(space, ...) end

--- `run`, but allows writable arrays.
---@param space enki.Cells
---@param ... any
function Kernel:run_unchecked(space, ...) end

--- `run_unchecked`, but raises `race` when two cells collide. Slow.
---@param space enki.Cells
---@param ... any
function Kernel:run_debug(space, ...) end

--- How each parameter would run in this call, and why one is not combined.
---@param space enki.Cells
---@param ... any
---@return string
function Kernel:explain(space, ...) end

--- The GLSL that this call would run.
---@param space enki.Cells
---@param ... any
---@return string
function Kernel:glsl(space, ...) end

--- How many workgroups: a number, or `{x, y, z}`.
---@alias enki.Workgroups number|number[]

---@class enki.Shader
local Shader = {}

--- Runs the workgroups. The arguments go by the names of members, blocks and images.
---@param groups enki.Workgroups
---@param arguments? table<string, any>
function Shader:dispatch(groups, arguments) end

--- `dispatch`, but raises `race` when two cells collide. Slow.
---@param groups enki.Workgroups
---@param arguments? table<string, any>
function Shader:dispatch_debug(groups, arguments) end

--- How each member would run in this call, and why one is not combined.
---@param groups enki.Workgroups
---@param arguments? table<string, any>
---@return string
function Shader:explain(groups, arguments) end

--- The GLSL that this call would run.
---@param groups enki.Workgroups
---@param arguments? table<string, any>
---@return string
function Shader:glsl(groups, arguments) end

---@class enki.Space.class
local spaces = {}

---@param width number
---@return enki.Space
function spaces.gpu_x(width) end

---@param width number
---@param height number
---@return enki.Space
function spaces.gpu_xy(width, height) end

---@param width number
---@param height number
---@param depth number
---@return enki.Space
function spaces.gpu_xyz(width, height, depth) end

---@class enki.Space
local Space = {}

--- The same cells, in tiles (workgroups) of this size.
---@param x integer
---@param y? integer
---@param z? integer
---@return enki.Space
function Space:tile(x, y, z) end

---@class enki.Flow
local Flow = {}

--- Waits for the flow's work, for `seconds` at most.
---@param seconds? number
---@return boolean finished
function Flow:wait(seconds) end

--- The moment when the device reaches this point. Call it inside the flow.
---@return enki.Instant
function Flow:mark() end

--- Waits, with a bar on standard error that shows `live` out of `total`.
---@param live enki.GpuAtomic made with `{ live = true }`
---@param total number
function Flow:progress(live, total) end

--- `later - earlier` is device seconds.
---@class enki.Instant
---@operator sub(enki.Instant): number

return enki
