-- One case of the source fuzzer. A damaged source must give kernels or one of enki's errors, and whatever
-- loads must also compile in the shapes that calls ask for later.
local core = require("enki.core")
local corpus = require("spec.fuzz.corpus")
local device = require("spec.support.device")
local enki = require("enki")
local mutate = require("spec.fuzz.mutate")

local MOST_CHANGES = 50
local IS_GPU = device.IS_FAST
-- Enough for the widest plans. Nothing runs over so many cells.
local MANY_CELLS = IS_GPU and 1 << 22 or 1 << 14

local function set(text)
  local members = {}
  for word in text:gmatch("%S+") do
    members[word] = true
  end
  return members
end

local LOAD_ERRORS = set("compile limit")
local RUN_ERRORS = set("argument borrow bounds arithmetic barrier overflow race assert limit")

local function check_message(message, allowed, text)
  local kind = tostring(message):match("^[^\n]-enki%[(%a+)%]: ")
  assert(allowed[kind], message)
  for word in message:gmatch("[%w_]+") do
    local is_generated = word:find("^enki_") or word:find("^[usf]%d*_.")
    assert(not is_generated or text:find(word, 1, true), "a generated name shows: " .. message)
  end
  return kind
end

local function ones(of)
  if of.shape == "scalar" then
    return of.number == "bool" or 1
  end
  local value = {}
  for i = 1, of.count do
    local field = of.fields and of.fields[i]
    value[field and field.name or i] = ones(field and field.type or of.element)
  end
  return value
end

local function argument_for(parameter, cells, is_run)
  local mode, of = parameter.mode, parameter.type
  local written = of.handle or of.name
  if mode == "uniform" then
    return ones(of)
  elseif mode == "atomic" then
    return enki.GpuAtomic.new(written)
  elseif mode == "append" then
    return enki.GpuQueue.new(written, 300)
  elseif parameter.key_type then
    return enki.GpuAtomicMap.new(parameter.key_type.name, written, 20)
  end
  local vec = enki.GpuVec.new(written, mode:find("^cell") and cells or ({ 0, 9, 300, 70000 })[math.random(4)])
  return is_run and math.random(2) == 1 and vec:fill(ones(of)) or vec
end

local function arguments_for(signature, cells, is_run)
  local arguments = {}
  for i, parameter in ipairs(signature.parameters) do
    arguments[i] = argument_for(parameter, cells, is_run)
  end
  return table.unpack(arguments)
end

local function space_for(signature, cells)
  local tile = signature.tile
  if tile and tile[2] * tile[3] > 1 then
    return enki.Space.gpu_xyz(math.max(1, cells // (tile[2] * tile[3])), tile[2], tile[3])
  end
  return cells
end

local function check_glsl(glsl, shape)
  local kind, log = core.check_glsl(glsl)
  assert(
    not kind or log:find("needs [%w_]+, which"),
    ("the %s shape does not compile: %s"):format(shape, log)
  )
end

local function has_large_elements(signature)
  for _, parameter in ipairs(signature.parameters) do
    if parameter.type.size > 128 then
      return true
    end
  end
end

local function try_kernel(kernel, text, count)
  local signature = core.signature_of(kernel)
  for _, shape in ipairs({ "plain", "debug" }) do
    local generated, result = pcall(core.generate, kernel, shape)
    if generated then
      check_glsl(result, shape)
    else
      check_message(result, set("limit"), text)
    end
  end
  if has_large_elements(signature) then
    return
  end
  local succeeded, message = pcall(function()
    check_glsl(
      kernel:glsl(space_for(signature, MANY_CELLS), arguments_for(signature, MANY_CELLS)),
      "combined"
    )
    -- A loop may be endless.
    local words = set(text:gsub("[^%w_]", " "))
    if not (words["for"] or words["while"]) then
      local cells = ({ 256, 32768 })[math.random(2)]
      local run = math.random(4) == 1 and kernel.run_debug or kernel.run_unchecked
      run(kernel, space_for(signature, cells), arguments_for(signature, cells, true))
      count("ran")
      enki.wait()
    end
  end)
  if not succeeded then
    check_message(message, RUN_ERRORS, text)
  end
end

-- Gives the kernels, or nothing for a source that is refused.
local function load_source(text, count)
  local results = { pcall(enki.kernel, text, { emulate = math.random(4) == 1 }) }
  count(results[1] and "loaded" or check_message(results[2], LOAD_ERRORS, text))
  return results[1] and table.move(results, 2, #results, 1, {})
end

local function showing(text, action, ...)
  local succeeded, result = pcall(action, ...)
  assert(succeeded, ("%s\n%s"):format(result, text))
  return result
end

-- Changes that still load are kept, so the source drifts far from where it started.
return function(count)
  local text, kernels = corpus[math.random(#corpus)], {}
  for _ = 1, math.random(MOST_CHANGES) do
    local changed = mutate(text)
    local loaded = showing(changed, load_source, changed, count)
    if loaded then
      text, kernels = changed, loaded
    end
  end
  for _, kernel in ipairs(kernels) do
    showing(text, try_kernel, kernel, text, count)
  end
end
