local checks = require("spec.support.checks")
local device = require("spec.support.device")
local enki = require("enki")
local support = require("spec.support")

local raises = support.raises
local vec, queue = enki.GpuVec.new, enki.GpuQueue.new
local MANY = device.MANY

describe("a GpuQueue, from Lua,", function()
  it("is pushed to, written, read and cleared", function()
    local items = queue("ivec2", 3)
    assert.same({ 0, 3, {}, 0 }, { #items, items:capacity(), items:to_table(), #items:to_vec() })
    items:push({ 1, 2 })
    items:push({ 3, 4 })
    local copy = items:to_vec()
    assert.same({ { 1, 2 }, { 3, 4 } }, items:to_table())
    assert.same({ { 5, 6 } }, items:write({ { 5, 6 } }):to_table())
    assert.same({ { 7, 8 } }, items:write(string.pack("i4i4", 7, 8)):to_table())
    assert.same({ { 1, 2 }, { 3, 4 } }, items:write(copy):to_table())
    items:clear()
    assert.same({ 0, 2 }, { #items, #copy })
  end)

  it("refuses more than its capacity, and keeps what it had", function()
    local items = queue("uint8_t", 2):write({ 1, 2 })
    raises("overflow", function()
      items:push(3)
      enki.wait()
    end, "3")
    raises("overflow", function()
      items:write({ 4, 5, 6, 7, 8 })
    end, "5")
    assert.same({ 1, 2 }, items:to_table())
  end)
end)

for _, combine in ipairs({ true, false }) do
  describe(("pushes with combine = %s"):format(combine), function()
    local repeat_each, number = enki.kernel(
      [=[
        kernel void repeat_each(in uint x, append uint found) { for (uint i = 0u; i < x % 4u; i++) found.push(x + i); }
        kernel void number(append int found) { found.push(space.index + 1); }
      ]=],
      { combine = combine }
    )

    it("give the items that plain Lua does, after those already there, in a queue that just fits", function()
      math.randomseed(7)
      for _, count in ipairs({ 0, 1, 255, 257, 2049, 20011 }) do
        local values, expected = {}, { 5, 6 }
        for i = 1, count do
          values[i] = math.random(0, 1 << 31)
          for extra = 0, values[i] % 4 - 1 do
            expected[#expected + 1] = values[i] + extra
          end
        end
        local found = queue("uint", #expected):write({ 5, 6 })
        repeat_each(vec("uint", values), found)
        local items = found:to_table()
        assert.same({ 5, 6 }, { items[1], items[2] })
        checks.same_entries(checks.sorted(expected), checks.sorted(items))
      end
    end)

    for _, case in ipairs({ { 100, 10 }, { 11, 10 }, { 5, 0 }, { MANY, 30001 }, { MANY, MANY - 1 } }) do
      local wanted, capacity = case[1], case[2]
      it(
        ("of %d into %d keep that many, and the error gives the number wanted"):format(wanted, capacity),
        function()
          local before, found, after = vec("int", 64), queue("int", capacity), vec("int", 64)
          number:run(wanted, found)
          local message = raises("overflow", enki.wait, "found", checks.here(-1))
          assert.matches("%f[%d]" .. wanted .. "%f[%D]", message:match("enki%[[^\n]*"))
          local seen, distinct = {}, 0
          for _, item in ipairs(found:to_table()) do
            distinct, seen[item] =
              distinct + (not seen[item] and item >= 1 and item <= wanted and 1 or 0), true
          end
          assert.same({ capacity, capacity }, { #found, distinct })
          assert.equal(("\0"):rep(512), before:to_bytes() .. after:to_bytes())
        end
      )
    end

    it("count what the queue held, and it works again once cleared", function()
      local found = queue("int", 10)
      enki.flow(function()
        number:run(7, found)
        number:run(70, found)
      end)
      raises("overflow", enki.wait, "77")
      found:clear()
      number:run(3, found)
      assert.same({ 1, 2, 3 }, checks.sorted(found:to_table()))
    end)

    it("blame the queue that overflowed, with its own count", function()
      local SOURCE = "kernel void f(append int a, append int b) { a.push(1); b.push(1); b.push(2); }"
      local two = enki.kernel(SOURCE, { combine = combine })
      two:run(500, queue("int", 500), queue("int", 10))
      raises("overflow", enki.wait, "'b'", "1000")
      two:run(500, queue("int", 10), queue("int", 10))
      local message = raises("overflow", enki.wait):match("enki%[[^\n]*")
      assert.matches(message:find("'a'") and "500" or "1000", message)
    end)

    it("all arrive when every cell makes as many as it can, through helpers", function()
      local SOURCE = [=[
        void twice(append int q, int x) { q.push(x); q.push(x + 1); }
        kernel void once(append int q) { q.push(space.x + 1); }
        kernel void five_times(append int q) { twice(q, 5 * space.x + 1); twice(q, 5 * space.x + 3); q.push(5 * space.x + 5); }
      ]=]
      local once, five_times = enki.kernel(SOURCE, { combine = combine })
      for kernel, each in pairs({ [once] = 1, [five_times] = 5 }) do
        local cells = 300001
        local found = queue("int", cells * each)
        kernel:run(cells, found)
        checks.same_entries(support.list(cells * each, math.tointeger), checks.sorted(found:to_table()))
      end
    end)

    it("to one queue through two parameters all arrive", function()
      local found = queue("int", 6002)
      local SOURCE =
        "kernel void f(append int a, append int b) { a.push(2 * space.x + 1); b.push(2 * space.x + 2); }"
      enki.kernel(SOURCE, { combine = combine }):run(3001, found, found)
      checks.same_entries(support.list(6002, math.tointeger), checks.sorted(found:to_table()))
    end)
  end)
end

describe("a queue's items", function()
  it("can be of any type, however large #float64", function()
    local Record = enki.struct("struct Record { uint8_t tag; bool odd; mat2 m; double samples[700]; };")
    local records = queue(Record, 41)
    enki
      .kernel(
        [=[
          kernel void f(append Record records) {
            Record r;
            r.tag = uint8_t(space.x), r.odd = space.x % 2 == 1, r.m = mat2(space.x), r.samples[699] = -space.x;
            records.push(r);
          }
        ]=],
        { use = { Record } }
      )
      :run(41, records)
    local by_tag = {}
    for _, record in ipairs(records:to_table()) do
      by_tag[record.tag] = { record.odd, record.m, record.samples[700] }
    end
    for i = 0, 40 do
      assert.same({ i % 2 == 1, { { i, 0 }, { 0, i } }, -i }, by_tag[i])
    end
  end)

  it("are an array whose length is their count, not the capacity", function()
    local items, seen = queue("int", 10):write({ 1, 2, 3, 4 }):write({ 5, 6 }), vec("ivec2", 3)
    enki.kernel("kernel void f(in int xs[], out ivec2 seen) { seen = ivec2(xs.length(), xs[space.x]); }")(
      items,
      seen
    )
    raises("bounds", enki.wait, "index 2", "length 2")
    assert.same({ { 2, 5 }, { 2, 6 }, { 2, 0 } }, seen:to_table())
  end)
end)
