local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local PRELUDE = 'local enki = require "enki"; local new = enki.GpuVec.new; '

local function piped(source)
  local result = support.run_script(PRELUDE .. source)
  assert.equal(0, result.status, result.err)
  return result.out, result.err
end

local function on_terminal(source, variables, options)
  local command = ("%s %s -e %s"):format(variables or "", support.LUA, support.quote(PRELUDE .. source))
  return python.in_terminal(command, options or {})
end

describe("show", function()
  local RED_OVER_BLUE = 'new("vec3", { { 1, 0, 0 }, { 0, 0, 1 } }):show(1, 2)'

  it("draws two pixels in each character, in the colours that the terminal has #posix", function()
    assert.equal(
      "\27[38;2;255;0;0m\27[48;2;0;0;255m▀\27[0m\n",
      on_terminal(RED_OVER_BLUE, "COLORTERM=truecolor")
    )
    assert.equal("\27[38;5;196m\27[48;5;21m▀\27[0m\n", on_terminal(RED_OVER_BLUE))
  end)

  it("keeps to ASCII outside a UTF-8 locale #posix", function()
    assert.equal("\27[48;5;196m \27[0m\n", on_terminal('new("vec3", { { 1, 0, 0 } }):show(1, 1)', "LC_ALL=C"))
  end)

  it("shades with characters in a pipe, on a dumb terminal and under NO_COLOR", function()
    local source = 'new("int", { 0, 1, 9, 9, 0, 1, 9, 1 }):show(4, 2)'
    assert.equal(" .@*\n", (piped(source)))
    assert.equal(" .@*\n", on_terminal(source, "NO_COLOR=1"))
    assert.equal(" .@*\n", on_terminal(source, "TERM=dumb"))
  end)

  it("takes its sides from the vec's shape", function()
    local source =
      'local v = new("int", { 0, 1, 9, 9, 0, 1, 9, 1 }):reshape(4, 2); v:show(); v:show({ max = 1 })'
    assert.equal(" .@*\n @@@\n", (piped(source)))
  end)

  it("shrinks to fit the terminal, or takes the columns given", function()
    local source = 'new("float", 60000):fill(1):show(%d, %d, { min = 0 })'
    local size = { columns = 30, rows = 11 }
    assert.equal((("@"):rep(30) .. "\n"):rep(10), on_terminal(source:format(300, 200), "NO_COLOR=1", size))
    assert.equal((("@"):rep(30) .. "\n"):rep(1), on_terminal(source:format(60000, 1), "NO_COLOR=1", size))
    assert.equal(("@@@\n"):rep(10), on_terminal(source:format(100, 600), "NO_COLOR=1", size))
    assert.equal("  @@\n@@  \n", (piped('new("int", { 0, 1, 1, 0 }):show(2, 2, { columns = 4 })')))
  end)
end)

describe("plot", function()
  it("draws a bar for each element, from zero", function()
    assert.equal(
      "1    -2 ####|\n2     0     |\n3     3     |######\n4   nan     |\n5   inf     |######\n6  -inf ####|\n",
      (piped('new("float", { -2, 0, 3, 0 / 0, 1 / 0, -1 / 0 }):plot { columns = 19 }'))
    )
  end)

  it("draws the means of a long vec, without NaN", function()
    assert.equal(
      "1-3   2 |##\n4-6   5 |#####\n  7  10 |##########\n(each bar is the mean of 3 elements)\n",
      (piped('new("float", { 1, 0 / 0, 3, 4, 5, 6, 10 }):plot { bars = 3, columns = 1 }'))
    )
  end)

  it("draws the means of long runs, and of subnormals", function()
    local long =
      piped('local v = new("int", 80001):fill(3); v:slice(40002):fill(-7); v:plot { bars = 2, columns = 1 }')
    assert.matches("^ +1%-40001 +3 +|###\n40002%-80001 +%-7 #######|\n", long)
    local tiny = piped('new("float", { 2 ^ -149, 3 * 2 ^ -149 }):plot { bars = 1, columns = 1 }')
    assert.equal(("%.6g"):format(2 ^ -148), tiny:match("^1%-2 +(%S+)"))
  end)

  it("draws zeros, and no elements", function()
    assert.equal("1  0 |\n(no elements)\n", (piped('new("int", 1):plot(); new("int", 0):plot()')))
  end)

  it("fills a terminal's width with blocks #posix", function()
    local source = 'new("uint8_t", { 1, 4 }):plot { labels = { "é", "no" } }'
    assert.equal(
      " é  1 │██▌\nno  4 │██████████\n",
      on_terminal(source, "NO_COLOR=1", { columns = 17 })
    )
  end)

  it("refuses vectors, and labels that do not match", function()
    support.raises("argument", function()
      enki.GpuVec.new("vec2", 1):plot()
    end, "not vec2")
    support.raises("argument", function()
      enki.GpuVec.new("int", 2):plot({ labels = { "a" } })
    end, "1 labels for 2")
  end)
end)

describe("progress", function()
  local COUNT = [[
    local done = enki.GpuAtomic.new("uint", 0, { live = true })
    local step = enki.kernel "kernel void step(atomic uint done) { done.inc(); }"
    local flow = enki.flow(function() step:run(%d, done) end)
    flow:progress(done, 100)
    print(flow:wait(0))
  ]]

  it("waits, and logs plain lines on standard error", function()
    local out, err = piped(COUNT:format(100))
    assert.equal("true\n", out)
    assert.matches("%[" .. ("#"):rep(40) .. "%] 100%%  %d+:%d%d\n$", err)
    assert.not_matches("[\r\27]", err)
  end)

  it("redraws one line on a terminal, with the count that was reached #posix", function()
    local shown = on_terminal(COUNT:format(50), "NO_COLOR=1")
    assert.matches("\r%[" .. ("█"):rep(20) .. (" "):rep(20) .. "%]  50%%[^\n]*\ntrue\n$", shown)
    assert.equal(2, select(2, shown:gsub("\n", "")))
  end)

  it("needs a live number and a total", function()
    local flow = enki.flow(function() end)
    for _, case in ipairs({
      { "live = true", enki.GpuAtomic.new("uint"), 1 },
      { "not a uvec2", enki.GpuAtomic.new("uvec2", nil, { live = true }), 1 },
      { "the total", enki.GpuAtomic.new("uint", 0, { live = true }) },
    }) do
      support.raises("argument", function()
        flow:progress(case[2], case[3])
      end, case[1])
    end
  end)
end)
