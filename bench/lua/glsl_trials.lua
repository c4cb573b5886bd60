--- The trials and oracles of the cases under glsl/: plain shaders, stencils on grids, and random numbers.
local atomic_shaders = require("bench.lua.glsl.atomics")
local device_data = require("bench.lua.device_data")
local enki = require("enki")
local inputs = require("bench.lua.inputs")
local kernel_trials = require("bench.lua.kernel_trials")
local loop_data = require("bench.lua.loop_data")
local method_trials = require("bench.lua.method_trials")
local sampling = require("bench.lua.sampling")
local shaders = require("bench.lua.glsl.shaders")
local stencils = require("bench.lua.glsl.stencils")

local own, probe = device_data.own, inputs.probe

local RATE = 0.1

---@alias Prepare fun(job: Job): Trial
---@type { trials: table<string, table<string, Prepare>>, oracles: table<string, fun(job: Job): number[]> }
local glsl = { trials = {}, oracles = {} }

for work, as_shader in pairs(atomic_shaders) do
  glsl.trials[work] = { enki = as_shader, kernel = kernel_trials[work] }
end

---@param floats table
---@return number[]
local function probe_vec(floats)
  return probe(#floats, function(i)
    return floats[i + 1]
  end)
end

---A shader may update its output in place. Neither runner restores that between samples, only for the result.
---@param entry PlainShader
---@param job Job
---@return Trial
local function in_enki(entry, job)
  local shader, groups, arguments = enki.shader(entry.source), entry.arguments(job.elements)
  local output = own(arguments[entry.bindings[#entry.bindings]]:view("float"))
  local first_output = own(output:clone())
  local function run()
    shader:dispatch(groups, arguments)
  end
  return {
    run = run,
    result = function()
      output:write(first_output)
      run()
      return probe_vec(output)
    end,
  }
end

---@param packing Packing
---@param arguments table<string, any>
---@return string bytes
local function pack(packing, arguments)
  local values = {}
  for i = 2, #packing do
    values[i - 1] = arguments[packing[i]]
  end
  return packing[1]:pack(table.unpack(values))
end

---@param entry PlainShader
---@param job Job
---@return Trial
local function in_bare_vulkan(entry, job)
  local new_program = assert(package.loadlib(os.getenv("ENKI_BARE_VULKAN") or "", "luaopen_bare_vulkan"))()
  local bindings, groups, arguments = {}, entry.arguments(job.elements)
  for i, binding in ipairs(entry.bindings) do
    if type(binding) == "table" then
      bindings[i] = { kind = "uniform", bytes = pack(binding, arguments) }
    else
      local width, height = arguments[binding]:shape()
      bindings[i] =
        { kind = height and "image" or "buffer", bytes = arguments[binding]:to_bytes(), width = width }
    end
  end
  local pushed = pack(entry.pushed or { "" }, arguments)
  local program = own(new_program(enki.device().name, entry.source, bindings, pushed, table.unpack(groups)))
  return {
    meter = function(run)
      program:start()
      run()
      return program:finish()
    end,
    run = function()
      program:dispatch()
    end,
    result = function()
      program:run_afresh()
      return probe(job.elements * (entry.components or 1), function(i)
        return program:output_at(i)
      end)
    end,
  }
end

for _, entry in ipairs(shaders) do
  glsl.trials[entry.work] = {
    enki = function(job)
      return in_enki(entry, job)
    end,
    vulkan = function(job)
      return in_bare_vulkan(entry, job)
    end,
  }
  glsl.oracles[entry.work] = function(job)
    return probe(job.elements * (entry.components or 1), entry.reference(job.elements))
  end
end

---@param entry Stencil
---@param job Job
---@return Trial
local function stencil(entry, job)
  local n = loop_data.side_of(job.elements, entry.dimensions)
  local sides = { n, n, entry.dimensions == 3 and n or nil }
  local t, next = loop_data.fractions(job.elements), loop_data.zeros("float", job.elements)
  local kernel, arguments
  if job.runner == "flat" then
    local space = (#sides == 3 and enki.Space.gpu_xyz or enki.Space.gpu_xy)(table.unpack(sides))
    kernel, arguments = enki.kernel(entry.flat), { space, table.unpack(sides) }
  else
    t, next = own(t:reshape(table.unpack(sides))), own(next:reshape(table.unpack(sides)))
    kernel, arguments = enki.kernel(entry.on_grid), { next }
  end
  table.move({ RATE, t, next }, 1, 3, #arguments + 1, arguments)
  return {
    run = function()
      kernel:run(table.unpack(arguments))
    end,
    result = function()
      return probe_vec(next)
    end,
  }
end

for _, entry in ipairs(stencils) do
  local function prepare(job)
    return stencil(entry, job)
  end
  glsl.trials[entry.work] = { enki = prepare, flat = prepare }
  glsl.oracles[entry.work] = function(job)
    return probe(job.elements, loop_data.diffused(job.elements, entry.dimensions, RATE, entry.clamps))
  end
end

---On the host's clock, as PyTorch is.
---@type Prepare
local function random_kernel(job)
  local fill = enki.kernel([=[
    kernel void fill(uniform uint64_t seed, out float y) {
      Random r = random(seed);
      y = r.next_float();
    }
  ]=])
  local values = loop_data.zeros("float", job.elements)
  return {
    meter = sampling.wall_seconds,
    run = function()
      fill(1, values)
      enki.wait()
    end,
    result = function()
      return device_data.mean_fraction(values)
    end,
  }
end

glsl.trials.random_kernel = { enki = random_kernel }
glsl.trials.random = { enki = method_trials.random }

function glsl.oracles.random()
  return { 0.5 }
end
glsl.oracles.random_kernel = glsl.oracles.random

return glsl
