-- The module, its definitions for editors and docs/reference.md must have the same names.
local classes = require("enki.core").classes
local definitions = require("spec.support.definitions")
local enki = require("enki")
local sorted_keys = require("spec.support").sorted_keys

local function sorted(...)
  local all = {}
  for _, set in ipairs({ ... }) do
    for name in pairs(set) do
      all[name] = true
    end
  end
  return sorted_keys(all)
end

local function add(sets, owner, name)
  sets[owner] = sets[owner] or {}
  sets[owner][name] = true
end

local function defined_in(class)
  if class and class ~= "" then
    return definitions.members[class] or {}, defined_in(definitions.parents[class])
  end
end

-- The first column of the reference's tables. A call goes by what it is called on, and a bare name by its
-- table's heading.
local documented = {}
do
  local heading
  for line in io.lines("docs/reference.md") do
    local cell = line:match("^| (.-) |")
    heading = line:find("^|") and (heading or cell) or nil
    for code in (cell or ""):gmatch("`(.-)`") do
      local owner, name = code:match("^([%w.]+)[.:]([%w_]+)")
      local class = owner and owner:match("^enki%.(.+)")
      add(documented, owner or heading, name or code)
      if class then
        add(documented, "enki", class)
      end
    end
  end
end

local function agree(actual, class, ...)
  assert.same(sorted(actual), sorted(defined_in(class)), "the definitions")
  assert.same(sorted(actual), sorted(...), "the reference")
end

describe("the module, the definitions and the reference", function()
  it("agree on the module's members", function()
    agree(enki, "enki", documented.enki)
  end)

  local operations = {}
  for name in pairs(documented.atomic) do
    operations[name] = name ~= "get" and name ~= "set" or nil
  end
  local methods = {
    GpuVec = { documented.resource, documented.items, documented.vec },
    GpuAtomicVec = { documented.resource, documented.items, documented.vec, documented.histogram, operations },
    GpuAtomic = { documented.resource, documented.atomic },
    GpuQueue = { documented.resource, documented.items, documented.queue },
    GpuAtomicMap = { documented.resource, documented.map },
    Kernel = { documented.kernel },
    Shader = { documented.shader },
    Space = { documented.space },
    Flow = { documented.flow },
    Snapshot = { documented.snapshot },
    Window = { documented.window },
  }
  for name, class in pairs(classes) do
    it("agree on " .. name, function()
      agree(class.constructors, ("enki.%s.class"):format(name), documented["enki." .. name])
      agree(class.methods, "enki." .. name, table.unpack(methods[name] or {}))
    end)
  end

  it("agree on the device's fields", function()
    agree(enki.device(), "enki.Device", documented["Device field"])
  end)

  it("agree on options", function()
    local vec, wrong = enki.GpuVec.new("int", 1), { zzzzzz = true }
    for _, case in ipairs({
      { "enki.KernelOptions", "Kernel option", enki.kernel, "", wrong },
      { "enki.InitOptions", "Init option", enki.init, wrong },
      { "enki.AtomicOptions", "Atomic option", enki.GpuAtomic.new, "int", 0, wrong },
      { "enki.ShowOptions", "Picture option", vec.show, vec, 1, 1, wrong },
      { "enki.SortOptions", "Sort option", vec.argsort, vec, wrong },
      { "enki.PlotOptions", "Plot option", vec.plot, vec, wrong },
      { "enki.WindowOptions", "Window option", enki.window, 1, 1, wrong },
      { "enki.ReadCsvOptions", "Reading option", enki.read_csv, "a.csv", wrong },
      { "enki.WriteCsvOptions", "Writing option", enki.write_csv, "a.csv", { vec }, wrong },
    }) do
      -- The hint for an unknown option lists the known ones.
      local _, message = pcall(table.unpack(case, 3))
      local known = {}
      for name in
        (message:match("the choices are (.*)") or message:match("did you mean (.*)")):gmatch("[%w_]+")
      do
        known[name] = true
      end
      agree(known, case[1], documented[case[2]])
    end
  end)
end)
