-- An X server of the specs' own, with no window manager.
local device = require("spec.support.device")
local support = require("spec.support")

local server = {}

-- Before a command, hides the user's own display from it.
server.NONE = "env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_SESSION_TYPE"

server.HAS_MODULE = pcall(require, "enki.glfw")

local function what_is_missing()
  for _, program in ipairs({ "Xvfb", "xwd", "xwininfo", "xdotool" }) do
    if support.shell("command -v " .. program).status ~= 0 then
      return program
    end
  end
  return not server.HAS_MODULE and "enki.glfw" or nil
end

-- Call it in a `describe`, with busted's functions. Returns an `it` whose specs get the prefix that puts a command on
-- the server's display. They are pending if something is missing.
function server.serve(busted)
  local missing = what_is_missing()
  if missing then
    return function(title)
      busted.pending(("%s (needs %s)"):format(title, missing))
    end
  end
  local output, id, prefix
  busted.setup(function()
    -- The time limit, and closing the validation layer's pipe, are for a run that crashes.
    output = assert(
      io.popen(
        "echo $$; exec timeout 900 Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 800x600x24 2>/dev/null 9>&-"
      )
    )
    id = output:read("l")
    -- A real GPU's driver may not present to Xvfb.
    prefix = ("%s DISPLAY=:%d %s"):format(
      server.NONE,
      output:read("n"),
      device.IS_FAST and "ENKI_DEVICE=cpu" or ""
    )
  end)
  busted.teardown(function()
    os.execute("kill " .. id)
    output:close()
  end)
  return function(title, spec)
    busted.it(title, function()
      spec(prefix)
    end)
  end
end

return server
