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

for _, combine in ipairs({ true, false }) do
  describe(("try_push with combine = %s"):format(combine), function()
    local offer, offer_several, offer_second, ignore = enki.kernel(
      [=[
        bool offered(append int q, int x) { return x % 3 != 0 && q.try_push(x); }
        kernel void offer(append int q, out bool kept) { kept = offered(q, space.x + 1); }
        kernel void offer_several(append int q, atomic bool kept[]) {
          for (int x = 6 * space.x + 1; x <= 6 * space.x + 6; x++) {
            if (x % 3 == 0) continue;
            if (!q.try_push(x)) break;
            kept[x - 1].store(true);
          }
        }
        kernel void offer_second(append int q, out bool kept) { q.push(-1); kept = q.try_push(space.x + 1); }
        kernel void ignore(append int q) { q.try_push(7); }
      ]=],
      { combine = combine }
    )

    -- Gives how many of the items came from a plain push.
    local function check_kept(items, kept)
      local expected, actual, plain = {}, {}, 0
      for i, is_kept in ipairs(kept:to_table()) do
        expected[i] = is_kept and 1 or nil
      end
      for _, item in ipairs(items:to_table()) do
        plain, actual[item] = plain + (item < 0 and 1 or 0), item > 0 and (actual[item] or 0) + 1 or nil
      end
      checks.same_entries(expected, actual)
      return plain
    end

    it("is true exactly for the items that are kept, and fills the queue with no fault", function()
      for _, case in ipairs({ { 12, 0 }, { 12, 7 }, { 12, 8 }, { MANY, 30001 }, { MANY, MANY } }) do
        local length, capacity = case[1] // 6 * 6, case[2]
        for _, run in ipairs({ offer.run, capacity < MANY and offer.run_debug or nil }) do
          for kernel, cells in pairs({ [offer] = length, [offer_several] = length // 6 }) do
            local items, kept = queue("int", capacity), vec("bool", length)
            run(kernel, cells, items, kept)
            check_kept(items, kept)
            assert.equal(math.min(capacity, length // 3 * 2), #items)
          end
        end
      end
    end)

    it("never takes the room of a push that came before it", function()
      local items, kept = queue("int", 1), vec("bool", 1)
      offer_second(items, kept)
      assert.same({ { -1 }, { false } }, { items:to_table(), kept:to_table() })

      items, kept = queue("int", 2 * MANY - 1), vec("bool", MANY)
      offer_second(items, kept)
      assert.same({ MANY, 2 * MANY - 1 }, { check_kept(items, kept), #items })
    end)

    it("leaves the fault to the pushes beside it, and is not counted in it", function()
      local items, kept = queue("int", 30001), vec("bool", MANY)
      offer_second(items, kept)
      local wanted = raises("overflow", enki.wait, "'q' holds 30001"):match("(%d+) were wanted")
      assert.equal(30001 + MANY - check_kept(items, kept), tonumber(wanted))
    end)

    it("raises no fault if its result is ignored", function()
      local items = queue("int", 3):write({ 1 })
      ignore:run(MANY, items)
      assert.same({ 1, 7, 7 }, items:to_table())
    end)

    it("is explained", function()
      local items, together = queue("int", 9), enki.device().kind == "cpu" and "subgroup" or "workgroup"
      local prefix, off =
        "q: combined: try_push needs its place at once, so a ", "because the kernel was compiled"
      assert.matches(combine and prefix .. together or off, offer:explain(MANY, items, vec("bool", MANY)))
      assert.matches(
        combine and prefix .. "subgroup" or off,
        offer_several:explain(MANY, items, vec("bool", 1))
      )
      assert.matches(combine and "because there are too few cells" or off, ignore:explain(1, items))
    end)
  end)
end

describe("try_push", function()
  it("takes a large item, and one queue through two parameters", function()
    local Record = enki.struct("struct Record { int samples[700]; };")
    local records, kept = queue(Record, 5), enki.GpuAtomic.new("int")
    local twice = enki.kernel(
      [=[
        kernel void twice(append Record a, append Record b, atomic int kept) {
          Record r;
          r.samples[699] = 4;
          kept.fetch_add(int(a.try_push(r)) + int(b.try_push(r)));
        }
      ]=],
      { use = { Record } }
    )
    twice:run(9, records, records, kept)
    twice:run(9, queue(Record, 2), queue(Record, 30), kept)
    assert.same({ 5 + 2 + 9, 4 }, { kept:get(), records:to_table()[5].samples[700] })
  end)

  it("keeps the cells' order in a reproducible kernel, which cannot use its result", function()
    local options, items = { reproducible = true }, queue("int", 5000)
    local number = enki.kernel("kernel void f(append int q) { q.try_push(space.x + 1); }", options)
    number:run(4999, items)
    checks.same_entries(support.list(4999, math.tointeger), items:to_table())
    number:run(50, items)
    assert.equal(5000, #items)
    raises("compile", function()
      enki.kernel("kernel void f(append int q, out bool kept) { kept = q.try_push(1); }", options)
    end, "'q' depends on timing", "the result of try_push is used")
  end)

  it("decides how often a cell adds to floats, so that no rehearsal can count that", function()
    local sums, items = vec("float", 1 << 22), queue("int", 100)
    enki
      .kernel("kernel void f(append int q, atomic float sums[]) { while (q.try_push(1)) sums[9].fetch_add(0.5); }")
      :run(2, items, sums)
    assert.same({ 100, 50 }, { #items, sums[10] })
  end)

  it("is suggested where it is meant", function()
    for source, hint in pairs({
      ["kernel void f(append int q) { if (q.push(1)) return; }"] = "try_push(x) gives whether",
      ["kernel void f(append int q) { q.trypush(1); }"] = "push(x) and try_push(x)",
      ["kernel void f(in int q) { q.try_push(1); }"] = "declare the parameter `append`",
    }) do
      raises("compile", function()
        enki.kernel(source)
      end, hint)
    end
  end)
end)

describe("a writable per-cell parameter over a queue", function()
  local number, scale, copy, add_first, requeue = enki.kernel([=[
    kernel void number(append int q) { q.push(space.x + 1); }
    kernel void scale(inout int x) { x *= 3; }
    kernel void copy(in int x, out int y) { y = -x; }
    kernel void add_first(inout int x, in int xs[]) { x += xs[0]; }
    kernel void requeue(inout int x, append int q) { q.push(x++); }
  ]=])

  local function numbered(count)
    local items = queue("int", count + 1000)
    number:run(count, items)
    return items
  end

  it("updates the items in place, with a count that only the device knows", function()
    for _, count in ipairs({ 0, 5, MANY }) do
      local items = numbered(count)
      enki.flow(function()
        scale(items)
        scale:run(items, items)
        copy(items, items)
        number:run(1, items)
      end)
      local expected = support.list(count + 1, function(i)
        return i > count and 1 or -9 * i
      end)
      checks.same_entries(checks.sorted(expected), checks.sorted(items:to_table()))
    end
  end)

  it("reaches only the cells of the space, and never past the count", function()
    local items = queue("int", 9):write({ 1, 2, 3 })
    scale:run(2, items)
    scale:run(4, items)
    raises("bounds", enki.wait, "4 cells", "'x' only 3")
    assert.same({ 3, 6, 3 }, items:to_table())
  end)

  it("needs the common length even if it is `out`, since writing adds no items", function()
    for _, source in ipairs({ vec("int", 2), numbered(2), queue("int", 2):write({ 1, 2 }) }) do
      for _, target in ipairs({ numbered(3), queue("int", 9), queue("int", 9):write({ 1, 2, 3 }) }) do
        raises("argument", function()
          copy(source, target)
          enki.wait()
        end, "no common length")
      end
    end
    local target = numbered(2)
    copy(vec("int", { 4, 5 }), target)
    assert.same({ -4, -5 }, target:to_table())
  end)

  it("cannot be read as an array or pushed to in the same call", function()
    local items = queue("int", 9):write({ 1, 2 })
    for _, kernel in ipairs({ add_first, requeue }) do
      raises("borrow", function()
        kernel(items, items)
      end, "overlap")
    end
    assert.same({ 1, 2 }, items:to_table())
  end)
end)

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
