local checks = require("spec.support.checks")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

local load_image = enki.GpuVec.load_image

-- An encoder, straight from the PNG specification.
local ENCODER = [[
import struct, zlib
def chunk(name, data=b""):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
def pack(row, depth):
    bits = (row.reshape(-1, 1) >> np.arange(depth)[::-1]) & 1
    return b"\0" + np.packbits(bits.astype("u1")).tobytes()
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
def png(samples, kind, depth, interlaced=0, extra=b"", size=None):
    passes = [samples[y::down, x::across] for x, y, across, down in (ADAM7 if interlaced else [(0, 0, 1, 1)])]
    data = zlib.compress(b"".join(pack(row, depth) for part in passes if part.size for row in part))
    header = struct.pack(">IIBBBBB", *(size or samples.shape[1::-1]), depth, kind, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + chunk(b"IDAT", data) + chunk(b"IEND")
def save(name, data):
    open(name, "wb").write(data)
random = np.random.default_rng(1)
]]

describe("load_image", function()
  it("gives the stored samples of every colour type and depth, in every type", function()
    local folder <close> = support.folder()
    local listed = python.run(folder, ENCODER .. [[
KINDS = {0: (1, [1, 2, 4, 8, 16]), 2: (3, [8, 16]), 3: (1, [1, 2, 4, 8]), 4: (2, [8, 16]), 6: (4, [8, 16])}
for kind, (channels, depths) in KINDS.items():
  for depth in depths:
    for interlaced in (0, 1):
      for has_key in range(1 + (kind < 4)):
        samples = random.integers(0, 2**depth, (9, 13, channels))
        extra, wide = chunk(b"gAMA", struct.pack(">I", 100000)), samples * (65535 // (2**depth - 1))
        rgba = np.full((9, 13, 4), 65535)
        rgba[..., :3] = wide[..., :3 if channels > 2 else 1]
        if kind == 3:
            colors = random.integers(0, 256, (2**depth, 4))
            colors[has_key * 2 ** (depth - 1) :, 3] = 255
            extra += chunk(b"PLTE", colors[:, :3].astype("u1").tobytes())
            extra += chunk(b"tRNS", colors[: 2 ** (depth - 1), 3].astype("u1").tobytes()) * has_key
            rgba = 257 * colors[samples[..., 0] ]
        elif has_key:
            extra += chunk(b"tRNS", samples[2, 3].astype(">u2").tobytes())
            rgba[(samples == samples[2, 3]).all(axis=2), 3] = 0
        elif kind > 3:
            rgba[..., 3] = wide[..., -1]
        name = f"{kind}-{depth}-{interlaced}-{has_key}"
        save(name + ".png", png(samples, kind, depth, interlaced, extra))
        grey = rgba[..., :3] @ [299, 587, 114] / 1000
        for type, expected in {
            "u8vec4": np.floor(rgba / 257 + 0.5).astype("u1"),
            "u8vec3": np.floor(rgba[..., :3] / 257 + 0.5).astype("u1"),
            "u16vec4": rgba.astype("u2"),
            "vec4": (rgba / 65535).astype("f4"),
            "f16vec3": (rgba[..., :3] / 65535).astype("f2"),
            "uint8_t": np.floor(grey / 257 + 0.5).astype("u1"),
            "u16vec2": np.stack([np.floor(grey + 0.5), rgba[..., 3] ], axis=2).astype("u2"),
            "float": (grey / 65535).astype("f4"),
        }.items():
            expected.tofile(name + type)
            print(name, type)
]])
    local count = 0
    for name, type in listed:gmatch("(%S+) (%S+)") do
      local path = folder.path .. "/" .. name
      local pixels <close> = load_image(path .. ".png", type ~= "u8vec4" and type or nil)
      assert.same({ type, 13, 9 }, { pixels:type(), pixels:shape() })
      assert.is_true(support.read_file(path .. type) == pixels:to_bytes(), name .. " as " .. type)
      count = count + 1
    end
    assert.equal(52 * 8, count)
  end)

  -- Writes random pixels to b.png, interlaced, and returns them.
  local function save_interlaced(folder)
    local pixels = enki.GpuVec.random("u8vec4", 700 * 500, 1):reshape(700, 500)
    pixels:save(folder.path .. "/a.npy")
    python.run(folder, ENCODER .. 'save("b.png", png(np.load("a.npy"), 6, 8, 1))')
    return pixels
  end

  it("reads back what save_image wrote, and large interlaced images", function()
    local folder <close> = support.folder()
    local path, pixels = folder.path .. "/a.png", save_interlaced(folder)
    pixels:save_image(path)
    checks.same_bytes(pixels:to_bytes(), load_image(path):to_bytes())
    checks.same_bytes(pixels:to_bytes(), load_image(folder.path .. "/b.png"):to_bytes())
  end)

  it("reads a large interlaced image from a pipe #posix", function()
    local folder <close> = support.folder()
    local pixels = save_interlaced(folder)
    local source = 'io.write(require("enki").GpuVec.load_image("/dev/stdin"):to_bytes())'
    checks.same_bytes(
      pixels:to_bytes(),
      support.run_script(source, ("cat %s/b.png |"):format(folder.path)).out
    )
  end)

  local function refuses(kind, path, ...)
    support.raises(kind, function()
      load_image(path)
    end, "cannot read " .. path, ...)
  end

  it("refuses a file with any byte changed, or cut short anywhere", function()
    local folder <close> = support.folder()
    python.run(
      folder,
      ENCODER .. 'save("a.png", png(np.arange(6).reshape(2, 3, 1), 0, 8, 0, chunk(b"tEXt", b"a\\0b")))'
    )
    local path = folder.path .. "/a.png"
    local whole = support.read_file(path)
    assert.same({ 0, 1, 2, 3, 4, 5 }, load_image(path, "uint8_t"):to_table())
    for at = 1, #whole do
      refuses("file", support.write_file(path, whole:sub(1, at - 1)), "truncated")
      local changed = whole:sub(1, at - 1) .. string.char(whole:byte(at) ~ 1) .. whole:sub(at + 1)
      refuses("file", support.write_file(path, changed))
    end
  end)

  it("refuses pixels that do not match the header, and a size past the limit", function()
    local folder <close> = support.folder()
    python.run(folder, ENCODER .. [[
samples = np.arange(6).reshape(2, 3, 1)
save("palette", png(samples, 3, 8, 0, chunk(b"PLTE", bytes(15))))
for name, size in {"short": (3, 3), "long": (3, 1), "claims": (16000, 16000), "huge": (20000, 20000), "wide": (2**31 - 1, 1)}.items():
    save(name, png(samples, 0, 8, size=size))
]])
    refuses("file", folder.path .. "/palette", "outside its palette")
    refuses("file", folder.path .. "/short", "damaged")
    refuses("file", folder.path .. "/long", "damaged")
    refuses("file", folder.path .. "/claims", "cannot hold 16000 x 16000 pixels")
    refuses("limit", folder.path .. "/huge", "20000 x 20000, past the limit of 268435456 pixels")
    refuses("limit", folder.path .. "/wide", "1000000 on a side")
  end)

  it("refuses other formats, and types that are no pixels", function()
    local folder <close> = support.folder()
    refuses(
      "file",
      support.write_file(folder.path .. "/a.png", "GIF89a\0\0\0\0"),
      "a GIF image",
      "convert it to PNG"
    )
    refuses("file", support.write_file(folder.path .. "/a.png", ("\1"):rep(50)), "not a PNG image")
    for _, type in ipairs({ "int", "i8vec4", "bool", "mat2" }) do
      support.raises("argument", function()
        load_image(folder.path .. "/a.png", type)
      end, "load_image gives uint8_t, uint16_t or floats")
    end
  end)
end)
