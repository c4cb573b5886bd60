-- What many specs share.
local assert = require("luassert")

local support = {}

support.IS_WINDOWS = package.config:sub(1, 1) == "\\"

-- The path of a module that spec/native built.
function support.native_module(name)
  return ("%s/%s.%s"):format(os.getenv("ENKI_NATIVE"), name, support.IS_WINDOWS and "dll" or "so")
end

-- Asserts that `action` raises an enki error of this kind, containing each of the plain texts. Returns it.
function support.raises(kind, action, ...)
  local succeeded, message = pcall(action)
  assert.is_false(succeeded, "expected an enki[" .. kind .. "] error")
  for _, text in ipairs({ "enki[" .. kind .. "]", ... }) do
    assert.matches(text, message, 1, true)
  end
  return message
end

-- {make(1), ..., make(count)}
function support.list(count, make)
  local list = {}
  for i = 1, count do
    list[i] = make(i)
  end
  return list
end

function support.sorted_keys(entries)
  local keys = {}
  for key in pairs(entries) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

function support.quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

function support.read_file(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

function support.write_file(path, contents)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(contents))
  return path
end

-- A new folder, removed when the variable closes: `local folder <close> = support.folder()`.
function support.folder()
  local pipe <close> = assert(io.popen("mktemp -d"))
  return setmetatable({ path = pipe:read("l") }, {
    __close = function(folder)
      os.execute("rm -rf " .. support.quote(folder.path))
    end,
  })
end

-- For any name, which Lua's own files cannot have on Windows.
function support.write_by_shell(path, contents)
  local folder <close> = support.folder()
  assert(
    os.execute(("mv %s %s"):format(support.write_file(folder.path .. "/new", contents), support.quote(path)))
  )
  return path
end

-- Runs a shell command, with a time limit that turns a hang into a failure. Returns { status, out, err }.
function support.shell(command)
  local folder <close> = support.folder()
  local redirected = ("timeout -s KILL 300 bash -c %s >%s/out 2>%s/err </dev/null"):format(
    support.quote(command),
    folder.path,
    folder.path
  )
  local _, _, status = os.execute(redirected)
  local function printed(name)
    local text <close> = assert(io.open(folder.path .. "/" .. name)) -- as text, for Windows' line ends
    return text:read("a")
  end
  return { status = status, out = printed("out"), err = printed("err") }
end

-- The names in a folder, hidden ones too, each on a line.
function support.listing(path)
  return support.shell("ls -A " .. support.quote(path)).out
end

-- The command that starts an interpreter which finds enki.
support.LUA = os.getenv("ENKI_LUA") or "lua5.4"

-- Runs Lua source as script.lua in a new process. `prefix` may set variables, or wrap the command.
function support.run_script(source, prefix)
  local folder <close> = support.folder()
  local path = support.write_file(folder.path .. "/script.lua", source)
  return support.shell(("%s %s %s"):format(prefix or "", support.LUA, path))
end

return support
