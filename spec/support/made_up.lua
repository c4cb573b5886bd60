-- The module of spec/native/made_up.c.
local core = require("enki.core")
local enki = require("enki")
local support = require("spec.support")

local native = assert(package.loadlib(support.native_module("made_up"), "luaopen_made_up"))()

return {
  moltenvk = native.moltenvk,
  -- Calls `body` while the device passes for a GPU with these fields, where a flag is 0 or 1.
  with_gpu = function(fields, body)
    enki.device()
    return native.with_gpu(fields, core.device, body)
  end,
}
