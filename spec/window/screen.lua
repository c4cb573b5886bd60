-- The user's side of a window, for scripts that run on the specs' server: X's own tools look at it and work it.
local screen = {}

local function run(format, ...)
  local pipe = assert(io.popen(format:format(...)))
  local output = pipe:read("a")
  return pipe:close() and output or nil
end

-- The server, the driver and the window each get to an event in their own time. `look` returns whether all is well,
-- and otherwise why not.
function screen.await(look)
  local problem
  for _ = 1, 300 do
    local is_well
    is_well, problem = look()
    if is_well then
      return
    end
    os.execute("sleep 0.02")
  end
  error(problem or "it never happened", 2)
end

-- "shown", "hidden" or "gone"
function screen.state(title)
  local info = run("xwininfo -name '%s' 2>/dev/null", title)
  return not info and "gone" or info:find("IsViewable") and "shown" or "hidden"
end

function screen.await_state(title, wanted)
  screen.await(function()
    local state = screen.state(title)
    return state == wanted, ("%s is %s, not %s"):format(title, state, wanted)
  end)
end

function screen.id(title)
  return math.tointeger(assert(run("xwininfo -name '%s'", title)):match("Window id: (%w+)"))
end

-- In xdotool's commands, @ stands for the window.
function screen.act(title, commands)
  assert(run("xdotool %s", commands:gsub("@", screen.id(title))))
end

-- What only a window manager does: "close", "minimise" or "restore".
function screen.manage(title, action)
  assert(
    run(
      "%s spec/window/manage.py %d %s",
      os.getenv("ENKI_PYTHON") or "/usr/bin/python3",
      screen.id(title),
      action
    )
  )
end

-- Returns a function from x and y to red, green and blue; and then the width and the height.
function screen.capture(title)
  local dump = assert(run("xwd -silent -nobdrs -name '%s'", title))
  local function field(index)
    return (string.unpack(">I4", dump, 1 + 4 * index))
  end
  assert(
    field(7) == 0 and field(11) == 32 and field(14) == 0xff0000,
    "the dump is not of little-endian 0xRRGGBB"
  )
  local start, row_bytes = 1 + field(0) + 12 * field(19), field(12)
  return function(x, y)
    local blue, green, red = dump:byte(start + row_bytes * y + 4 * x, start + row_bytes * y + 4 * x + 2)
    return red, green, blue
  end,
    field(4),
    field(5)
end

-- Waits until the window has this size, and each pixel the red, green and blue of `expected(x, y)`, rounded.
-- `meanwhile` is called before each look.
function screen.await_picture(title, width, height, expected, meanwhile)
  screen.await(function()
    if meanwhile then
      meanwhile()
    end
    local pixel, across, down = screen.capture(title)
    if across ~= width or down ~= height then
      return false, ("the window is %d x %d"):format(across, down)
    end
    for i = 0, width * height - 1 do
      local x, y = i % width, i // width
      local seen, wanted = { pixel(x, y) }, { expected(x, y) }
      for channel = 1, 3 do
        if math.abs(seen[channel] - wanted[channel]) > 0.51 then
          return false,
            ("(%d, %d) is %s, not %s"):format(x, y, table.concat(seen, " "), table.concat(wanted, " "))
        end
      end
    end
    return true
  end)
end

-- Random colours: a shaped vec of them, and a function from x and y to one, which is black outside.
function screen.noise(width, height)
  local colors = {}
  for i = 1, width * height do
    colors[i] = { math.random(0, 255), math.random(0, 255), math.random(0, 255) }
  end
  return require("enki").GpuVec.new("ivec3", colors):reshape(width, height),
    function(x, y)
      local is_inside = x >= 0 and x < width and y >= 0 and y < height
      return table.unpack(is_inside and colors[1 + x + width * y] or { 0, 0, 0 })
    end
end

return screen
