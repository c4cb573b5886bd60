-- Runs scripts in processes of their own, with the programs of spec/native.
local assert = require("luassert")
local support = require("spec.support")

local child = {}

local NATIVE =
  assert(os.getenv("ENKI_NATIVE"), "ENKI_NATIVE must name the folder where spec/native was built")

child.HOST = support.quote(NATIVE .. "/host")

-- Before a command, lets its scripts `require("shim")`.
child.SHIM = ("%s LUA_CPATH=%s"):format(
  support.IS_WINDOWS and ""
    or ("LD_PRELOAD=%s:$LD_PRELOAD"):format(support.quote(support.native_module("shim"))),
  support.quote(support.native_module("?") .. ";" .. package.cpath)
)

-- Asserts that the process succeeded and complained of nothing. Returns its output.
function child.output(result)
  assert.equal(0, result.status, result.out .. result.err)
  assert.is_nil(result.err:find("enki[", 1, true), result.err)
  return result.out
end

-- All on one line, so that a script's line numbers stay its own.
local PRELUDE = 'local enki = require("enki") '
local SHIM_PRELUDE = PRELUDE .. 'local shim = require("shim") '

-- Each of these runs source that can use `enki`, and returns { status, out, err }.
function child.run(source, prefix)
  return support.run_script(PRELUDE .. source, prefix)
end

function child.with_shim(source, prefix)
  return support.run_script(SHIM_PRELUDE .. source, (prefix or "") .. " " .. child.SHIM)
end

-- Whether small batches end with an event on this device, and signal nothing.
function child.has_quiet_batches()
  return child.output(child.with_shim("enki.device() print(shim.calls().vkCreateEvent ~= nil)")) == "true\n"
end

function child.in_host(source, prefix)
  local folder <close> = support.folder()
  local path = support.write_file(folder.path .. "/script.lua", PRELUDE .. source)
  return support.shell(("%s %s %s"):format(prefix or "", child.HOST, path))
end

-- Source that leaves a pipeline's first dispatch in flight. With `index` at 4, it faults.
function child.start_work(index)
  return ([[
    local bins = enki.GpuAtomicVec.new("uint", 4)
    local bump = enki.kernel("kernel void bump(uniform int i, atomic uint bins[]) { bins[i].inc(); }")
    bump:run(100000, %d, bins)
  ]]):format(index)
end

return child
