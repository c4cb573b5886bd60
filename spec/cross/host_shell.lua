-- Loaded into each Windows interpreter under Wine. It hands the specs' shell commands to scripts/test-wine, since a
-- Windows program cannot wait for a Linux one. A job is three files: its command, its output and its status.
local JOBS = os.getenv("ENKI_JOBS")

local function append(path, text)
  local file <close> = assert(io.open(path, "ab"))
  file:write(text)
end

local function status_of(job)
  local file <close> = io.open(job .. ".status")
  return file and file:read("n")
end

local function await(look)
  while not look() do
    require("system.core").sleep(0.001)
  end
end

local Pipe = {}
Pipe.__index = Pipe

function Pipe:read(format)
  await(function()
    local place = self.output:seek()
    local has_line = format ~= "a" and self.output:read("a"):find("\n")
    self.output:seek("set", place)
    return has_line or status_of(self.job)
  end)
  return self.output:read(format)
end

function Pipe:close()
  await(function()
    return status_of(self.job)
  end)
  local status = status_of(self.job)
  self.output:close()
  for _, extension in ipairs({ ".sh", ".out", ".status" }) do
    os.remove(self.job .. extension)
  end
  return status == 0 or nil, "exit", status
end
Pipe.__close = Pipe.close

local process, names = os.tmpname():gsub("\\", "/") .. os.time(), 0

-- luacheck: globals os io
function os.tmpname()
  names = names + 1
  return JOBS .. process .. "-" .. names
end

function io.popen(command)
  local job = os.tmpname()
  append(job .. ".sh", command)
  append(job .. ".out", "")
  append(JOBS .. "/requests", job .. "\n")
  return setmetatable({ job = job, output = assert(io.open(job .. ".out", "rb")) }, Pipe)
end

function os.execute(command)
  return io.popen(command):close()
end
