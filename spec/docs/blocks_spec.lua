-- Runs each block of Lua in the manual that claims an output. A comment `--> text` stands for one printed line.
local support = require("spec.support")

-- A run of blanks equals any other, because `print` separates with tabs.
local function plain(line)
  return (line:gsub("%s+", " "):match("^ ?(.-) ?$"))
end

-- A block may write files, so it runs in a folder of its own, where relative search paths would not find enki.
local function absolute(search)
  local here = support.shell("pwd").out:match("[^\n]*")
  return support.quote((search:gsub("[^;]+", function(entry)
    return entry:find("^/") and entry or here .. "/" .. entry
  end)))
end
local PATHS = ("LUA_PATH=%s LUA_CPATH=%s"):format(absolute(package.path), absolute(package.cpath))

local function blocks_of(path)
  local blocks, open, number = {}, nil, 0
  for line in io.lines(path) do
    number = number + 1
    if not open then
      open = line:find("^%s*```lua%s*$") and { line = number, source = {}, claimed = {} }
    elseif line:find("^%s*```%s*$") then
      blocks[#blocks + 1], open = #open.claimed > 0 and open or nil, nil
    else
      local claim = (" " .. line):match("%s%-%->(.*)$")
      table.insert(open.source, line)
      open.claimed[#open.claimed + 1] = claim and plain(claim)
    end
  end
  return blocks
end

describe("the manual", function()
  local count = 0
  for path in support.shell("ls README.md docs/*.md").out:gmatch("[^\n]+") do
    for _, block in ipairs(blocks_of(path)) do
      count = count + 1
      local source = table.concat(block.source, "\n")
      it(("prints what %s:%d claims"):format(path, block.line), function()
        local folder <close> = support.folder()
        support.write_file(folder.path .. "/script.lua", source)
        local result = support.shell(("cd %s && %s %s script.lua"):format(folder.path, PATHS, support.LUA))
        assert.equal(0, result.status, result.err)
        local printed = {}
        for line in result.out:gsub("[^\n]$", "%0\n"):gmatch("(.-)\n") do
          printed[#printed + 1] = plain(line)
        end
        assert.same(block.claimed, printed)
      end)
    end
  end

  it("has blocks that claim an output", function()
    assert.is_true(count >= 10)
  end)
end)
