-- A process finds its display as its device opens, so each spec is a script of its own.
local child = require("spec.safety.child")
local server = require("spec.window.server")

local PRELUDE =
  'local screen, assert, raises = require("spec.window.screen"), require("luassert"), require("spec.support").raises '

-- Source for `shows(title, scale, left, top, width, height)`, which waits for `picture` to be on the screen so.
local PICTURE = [[
  local picture, color = screen.noise(8, 6)
  local function shows(title, scale, left, top, width, height, meanwhile)
    screen.await_picture(title, width, height, function(x, y)
      return color((x - left) // scale, (y - top) // scale)
    end, meanwhile)
  end
]]

local function run(runner, source, display)
  assert.equal("done\n", child.output(runner(PRELUDE .. source .. ' print("done")', display)))
end

describe("a window", function()
  local it = server.serve({ it = it, pending = pending, setup = setup, teardown = teardown })

  it("shows each pixel of a picture, as large as fits", function(display)
    run(
      child.run,
      [[
      local locale = os.setlocale()
      local window = enki.window(61, 45, {title = "pixels"})
      assert.equal(locale, os.setlocale())
      local function shows(expected) screen.await_picture("pixels", 61, 45, expected) end

      local picture, color = screen.noise(61, 45)
      window:show(picture)
      shows(color)
      window:show(picture:reshape(#picture), {flip = true})
      shows(function(x, y) return color(x, 44 - y) end)

      picture, color = screen.noise(7, 9)
      window:show(picture)
      shows(function(x, y) return color((x - 13) // 5, y // 5) end)

      -- Three times too large, so each pixel has the mean light of nine.
      picture, color = screen.noise(183, 33)
      enki.flow(function() window:show(picture) end)
      shows(function(x, y)
        local light = {0, 0, 0}
        for i = 0, 8 do
          for channel, value in ipairs({color(3 * x + i % 3, 3 * (y - 17) + i // 3)}) do
            light[channel] = light[channel] + value ^ 2 / 9
          end
        end
        return light[1] ^ 0.5, light[2] ^ 0.5, light[3] ^ 0.5
      end)

      -- Far too long to sample whole, and thinner than a pixel.
      window:show(enki.GpuVec.new("ivec3", 70000):fill({10, 20, 30}):reshape(70000, 1))
      shows(function(_, y) return table.unpack(y == 22 and {10, 20, 30} or {0, 0, 0}) end)

      local levels = enki.GpuVec.new("float", {1, 0 / 0, 3}):reshape(1, 3)
      window:show(levels * 2, {colormap = {"#ff0000", "#0000ff"}})
      shows(function(x, y)
        local is_inside = x >= 23 and x < 38
        return is_inside and y < 15 and 255 or 0, 0, is_inside and y >= 30 and 255 or 0
      end)

      raises("argument", function() window:show({1, 2}) end, "picture of window:show must be a vec")
      raises("argument", function() window:show(enki.GpuVec.new("int", 5)) end, "no shape", "reshape")
      raises("argument", function() window:show(levels, {colourmap = "gray"}) end, "did you mean 'colormap'?")
      raises("argument", function() window:show(levels, 1, 3) end, "takes 2 arguments at most")
      raises("argument", function() window.show(levels) end, "must be called on a Window", "colon")
      raises("argument", function() window:draw(levels) end, "Window has no method 'draw'")
    ]],
      display .. " LC_ALL=C.UTF-8"
    )
  end)

  it("follows its size with work in flight, and draws itself again when it must", function(display)
    run(child.with_shim, PICTURE .. child.start_work(0) .. [[
      local window = enki.window(16, 12, {title = "sizes", vsync = false})
      local function poll() assert.is_true(window:is_open()) end
      for scale = 2, 6 do
        bump:run(100000, 0, bins)
        screen.act("sizes", ("windowsize @ %d %d"):format(8 * scale + 4, 6 * scale))
        bump:run(100000, 0, bins)
        window:show(picture)
        shows("sizes", scale, 2, 0, 8 * scale + 4, 6 * scale)
      end
      assert.equal(1100000, bins[1])

      -- It keeps the picture that was shown, and waits for no work to draw that.
      picture:fill({0, 0, 0})
      shim.stall(1000)
      bump:run(1, 0, bins)
      screen.act("sizes", "windowsize @ 24 30")
      window:mouse()
      poll()
      assert.equal(1000, shim.stall(0))
      shows("sizes", 3, 0, 6, 24, 30, poll)

      picture, color = screen.noise(8, 6)
      window:show(picture)
      local cover = enki.window(40, 40, {title = "cover"})
      cover:show(picture)
      shows("cover", 5, 0, 5, 40, 40)
      cover:close()
      shows("sizes", 3, 0, 6, 24, 30, poll)
    ]], display)
  end)

  -- By X's own protocol for window managers.
  it("draws nothing while it is minimised #posix", function(display)
    run(child.with_shim, PICTURE .. [[
      local window = enki.window(16, 12, {title = "small", vsync = false})
      local function poll() assert.is_true(window:is_open()) end
      window:show(picture)
      shows("small", 2, 0, 0, 16, 12)
      screen.manage("small", "minimise")
      local presented = shim.calls().vkQueuePresentKHR
      picture, color = screen.noise(8, 6)
      window:show(picture)
      poll()
      assert.equal(presented, shim.calls().vkQueuePresentKHR)
      screen.manage("small", "restore")
      shows("small", 2, 0, 0, 16, 12, poll)
    ]], display)
  end)

  it("tells of the mouse and the keys", function(display)
    run(child.run, PICTURE .. [[
      local window = enki.window(100, 60, {title = "input"})
      -- Asking where the pointer is takes a trip to the server, which earlier events cannot come after.
      local function act(commands)
        screen.act("input", commands)
        return {window:mouse()}
      end
      assert.same({35.5, 12.5, false, false, false}, act("mousemove --window @ 35 12"))
      window:show(picture)
      assert.same({2.55, 1.25, false, false, false}, {window:mouse()})
      window:show(picture, {flip = true})
      assert.same({2.55, 4.75, false, false, false}, {window:mouse()})
      assert.same({-0.75, 3.75, false, false, false}, act("mousemove --window @ 2 22"))
      for button, expected in pairs({{true, false, false}, {false, false, true}, {false, true, false}}) do
        assert.same(expected, {table.unpack(act("click " .. button), 3)})
        assert.same({false, false, false}, {select(3, window:mouse())})
      end
      act("mousedown 1")
      assert.is_true((select(3, window:mouse())))
      assert.is_false(act("mouseup 1")[3])

      act("keydown w")
      for _ = 1, 3 do
        window:show(picture)
        assert.same({true, false}, {window:is_down("w"), window:is_down("s")})
      end
      act("keyup w")
      assert.is_false(window:is_down("w"))

      -- By the names that X has for them.
      local keys = {a = "a", z = "z", ["0"] = "0", minus = "-", bracketleft = "[", grave = "`", space = "space",
        Escape = "escape", Return = "enter", Left = "left", Prior = "page_up", F1 = "f1", F12 = "f12",
        Shift_L = "shift", ["105"] = "control", Alt_L = "left_alt"}
      act("key --delay 0 " .. table.concat(require("spec.support").sorted_keys(keys), " "))
      window:show(picture)
      window:is_open()
      assert.is_false(window:is_down("b"))
      for _, key in pairs(keys) do
        assert.same({key, true, false}, {key, window:is_down(key), window:is_down(key)})
      end

      act("key q")
      window:show(picture)
      window:show(picture)
      assert.is_false(window:is_down("q"))

      raises("argument", function() window:is_down("Escape") end, "not the name of a key", "did you mean 'escape'?")
      raises("argument", function() window:is_down("shfit") end, "did you mean 'shift'?")
      raises("argument", function() window:is_down() end, "nil is not the name of a key", "such as 'a'")
    ]], display)
  end)

  it("closes in every way, waits for nothing, and gives everything back", function(display)
    run(child.with_shim, PICTURE .. child.start_work(0) .. [[
      local function open(title)
        local window = enki.window(16, 12, {title = title})
        window:show(picture)
        screen.await_state(title, "shown")
        return window
      end
      local used = enki.memory().used
      for title, close in pairs({
        method = function(box) box[1]:close() end,
        scope = function(box) local _ <close> = box[1] end,
        collector = function(box) box[1] = nil collectgarbage() end,
        manager = function(box)
          screen.manage("manager", "close")
          screen.await(function() return not box[1]:is_open() end)
        end,
      }) do
        local box = {open(title)}
        assert.equal("Window(open)", tostring(box[1]))
        shim.stall(1000)
        bump:run(100000, 0, bins)
        close(box)
        screen.await_state(title, "hidden")
        assert.equal(1000, shim.stall(0))
        enki.wait()
        screen.await_state(title, "gone")
        for _, window in ipairs(box) do
          assert.equal(used, enki.memory().used)
          window:show(picture)
          window:close()
          assert.same({false, false, false}, {window:is_open(), window:is_down("a"), (select(3, window:mouse()))})
          assert.equal("Window(closed)", tostring(window))
        end
      end
      collectgarbage()
      local calls = shim.calls()
      assert.same({used, 4, 4}, {enki.memory().used, calls.vkDestroySwapchainKHR, calls.vkDestroyFence})
    ]], display)
  end)

  it("raises faults and Ctrl-C from show, and outlives them and the driver's failures", function(display)
    run(child.with_shim, PICTURE .. child.start_work(4) .. [[
      local window = enki.window(16, 12, {title = "failures"})
      local function show() window:show(picture) end
      local function recovers(way)
        way()
        shows("failures", 2, 0, 0, 16, 12)
        picture, color = screen.noise(8, 6)
      end
      local function poll() window:is_open() end
      raises("bounds", show, "bump")
      recovers(show)

      shim.stall(1000000, true)
      assert.matches("interrupted!", select(2, pcall(show)))
      shim.stall(0)
      recovers(show)

      local TIMEOUT, SURFACE_LOST, OUT_OF_DATE = 2, -1000000000, -1000001004
      for _, case in ipairs({
        {"vkAcquireNextImageKHR", TIMEOUT},
        {"vkWaitForFences", TIMEOUT},
        {"vkAcquireNextImageKHR", OUT_OF_DATE},
        {"vkQueuePresentKHR", OUT_OF_DATE},
      }) do
        shim.answer(case[1], case[2], 1)
        show()
        assert.equal(0, shim.answer("", 0, 0))
        recovers(poll)
      end
      shim.answer("vkAcquireNextImageKHR", SURFACE_LOST, 1)
      raises("device", show, "the display has lost the window")

      -- Each call of the driver in turn runs out of memory, as a window opens and shows its first frame.
      shim.spare_recording()
      window:close()
      local failed = {}
      for call = 1, math.huge do
        shim.fail("once", call)
        local succeeded, problem = pcall(function()
          window = enki.window(16, 12, {title = "failures", vsync = false})
          show()
        end)
        local name = shim.stop_failing()
        assert.is_true(succeeded or problem:find("enki[memory]", 1, true) ~= nil, problem)
        if window:is_open() then
          recovers(show)
        end
        window:close()
        enki.wait()
        if not name then
          break
        end
        failed[name] = true
      end
      assert.is_true(failed.vkCreateFence and failed.vkCreateSwapchainKHR and failed.vkQueueSubmit)

      window = enki.window(16, 12)
      shim.fail("lose", 1, "vkQueueSubmit")
      raises("device", show, "the device was lost")
      window:close()
    ]], display)
  end)

  it("leaves a device that refuses the display able to compute", function(display)
    run(
      child.with_shim,
      [[
      local INITIALIZATION_FAILED = -3
      shim.answer("vkCreateDevice", INITIALIZATION_FAILED, 1)
      assert.equal(7, enki.GpuVec.new("int", {7})[1])
      raises("device", function() enki.window(10, 10, {title = "refused"}) end, "cannot show a window", "ENKI_DEVICE")
      screen.await_state("refused", "gone")
    ]],
      display
    )
  end)

  it("ends with its Lua state or its process, and belongs to the main thread #posix", function(display)
    local open = PICTURE
      .. child.start_work(0)
      .. [[
      window = enki.window(16, 12, {title = "ends"})
      window:show(picture)
      shows("ends", 2, 0, 0, 16, 12)
      bump:run(100000, 0, bins)
    ]]
    local source = PRELUDE
      .. ("assert(host.run(%q))"):format('local enki = require("enki") ' .. PRELUDE .. open)
      .. [[
      screen.await_state("ends", "gone")
      print(host.threads('require("enki").window(10, 10)'))
    ]]
      .. open
      .. [[
      if not host.fork() then
        raises("device", function() window:is_open() end, "forked")
        raises("device", function() enki.window(10, 10) end, "forked")
        window:close()
        os.exit(0, true)
      end
      picture, color = screen.noise(8, 6)
      window:show(picture)
      shows("ends", 2, 0, 0, 16, 12)
      bump:run(100000, 0, bins)
      os.exit(3)
    ]]
    local result = child.in_host(source, display)
    assert.same({ 3, "" }, { result.status, result.err })
    assert.matches("enki[device]: only the main thread can use a window", result.out, 1, true)
  end)
end)
