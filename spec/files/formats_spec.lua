local checks = require("spec.support.checks")
local enki = require("enki")
local python = require("spec.support.python")
local support = require("spec.support")

-- Python writes what it can. The other samples are headers, from each format's specification.
local WRITE_SAMPLES = [=[
import bz2, gzip, json, lzma, pickle, sqlite3, struct, tarfile, wave, zipfile
array = np.arange(100.0)
def put(name, data):
    open(name, "wb").write(data)
np.save("a.npy", array)
np.savez("a.npz", array)
np.savez_compressed("small.npz", x=array)
for name, member in {"a.zip": "a.csv", "a.xlsx": "[Content_Types].xml", "a.pt": "a/data.pkl"}.items():
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, "1,2")
with gzip.open("named.gz", "wb") as file:
    file.write(array.tobytes())
put("a.gz", gzip.compress(array.tobytes()))
put("a.bz2", bz2.compress(array.tobytes()))
put("a.xz", lzma.compress(array.tobytes()))
put("a.lzma", lzma.compress(array.tobytes(), lzma.FORMAT_ALONE))
with tarfile.open("a.tar", "w") as archive:
    archive.add("a.npy")
with wave.open("a.wav", "wb") as sound:
    sound.setparams((1, 2, 8000, 0, "NONE", ""))
    sound.writeframes(bytes(200))
sqlite3.connect("a.db").execute("create table t (x)").connection.commit()
for protocol in 2, 3, 4, 5:
    put(f"array{protocol}.pkl", pickle.dumps(array, protocol))
    put(f"list{protocol}.pkl", pickle.dumps(array.tolist(), protocol))
tensors = json.dumps({"w": {"dtype": "F64", "shape": [100], "data_offsets": [0, 800]}}).encode()
for name, header in {
    "a.safetensors": struct.pack("<Q", len(tensors)) + tensors,
    "a.zst": bytes.fromhex("28b52ffd2404210000"),
    "a.lz4": bytes.fromhex("04224d186440a7"),
    "a.7z": bytes.fromhex("377abcaf271c0004"),
    "a.jpg": bytes.fromhex("ffd8ffe00010") + b"JFIF\0",
    "a.gif": b"GIF89a",
    "little.tif": b"II" + struct.pack("<HIH" + "HHII" * 2, 42, 8, 2, 256, 4, 1, 10, 257, 4, 1, 10),
    "big.tif": b"MM" + struct.pack(">HIH" + "HHII" * 2, 42, 8, 2, 256, 4, 1, 10, 257, 4, 1, 10),
    "a.bmp": b"BM" + struct.pack("<IIIIiiHH", 854, 0, 54, 40, 20, 10, 1, 32),
    "a.pgm": b"P5\n# made here\n40 20\n255\n",
    "a.ppm": b"P6 10 10 255\n",
    "a.webp": b"RIFF" + struct.pack("<I", 808) + b"WEBPVP8L",
    "a.pdf": b"%PDF-1.7\n",
    "a.h5": b"\x89HDF\r\n\x1a\n",
    "hdf.nc": b"\x89HDF\r\n\x1a\n",
    "a.nc": b"CDF\1" + struct.pack(">III", 0, 10, 1),
    "a.mat": b"MATLAB 5.0 MAT-file, Platform: posix".ljust(128),
    "a.parquet": b"PAR1\x15\x04\x15\x10",
    "a.arrow": b"ARROW1\0\0",
    "a.fits": b"SIMPLE  =                    T".ljust(2880),
}.items():
    put(name, header + array.tobytes())
]=]

-- stylua: ignore
local SAMPLES = {
  ["a.npz"] = ".npz", ["small.npz"] = ".npz", ["a.zip"] = "zip archive", ["a.xlsx"] = "Excel",
  ["a.pt"] = "PyTorch",
  ["a.gz"] = "gzip", ["named.gz"] = "gzip", ["a.bz2"] = "bzip2", ["a.xz"] = "an xz", ["a.lzma"] = "LZMA",
  ["a.tar"] = "tar archive", ["a.zst"] = "Zstandard", ["a.lz4"] = "LZ4", ["a.7z"] = "7z archive",
  ["a.png"] = "PNG", ["a.jpg"] = "JPEG", ["a.gif"] = "GIF", ["little.tif"] = "TIFF", ["big.tif"] = "TIFF",
  ["a.bmp"] = "BMP", ["a.pgm"] = "PNM", ["a.ppm"] = "PNM", ["a.webp"] = "WebP", ["a.pdf"] = "PDF",
  ["a.wav"] = "WAV",
  ["a.h5"] = "HDF5", ["hdf.nc"] = "HDF5", ["a.nc"] = "NetCDF", ["a.mat"] = "MATLAB",
  ["a.parquet"] = "Parquet",
  ["a.arrow"] = "Arrow", ["a.fits"] = "FITS", ["a.db"] = "SQLite", ["a.safetensors"] = "a safetensors",
}
for protocol = 2, 5 do
  SAMPLES["array" .. protocol .. ".pkl"], SAMPLES["list" .. protocol .. ".pkl"] = "pickle", "pickle"
end

local function utf16(order, contents)
  return ("\u{feff}" .. contents):gsub(utf8.charpattern, function(character)
    return (order .. "I2"):pack(utf8.codepoint(character))
  end)
end

local TEXTS = {
  "x,y\n1,2\n",
  "1.5 2.5\n",
  "1.5\n",
  "1\n2\n",
  "x\n1\n",
  "x,y\n",
  '{"a":1}',
  "1 2 3 4",
  "1,5;2,5\r\n",
  "nan,-inf,1e-3\n",
  "[1,2,30]",
  '{"x":[1.5,2.5],"y":null}',
  "\u{feff}x,y\r\n1,2\r\n",
  "H\xf6he;Gr\xf6\xdfe\n1;2\n",
  "name,city\nJos\xe9,K\xf6ln\n",
  "hello world\n",
  "Hello, world",
  "Привет, мир\n",
  "今日は良い天気です。",
  "id\n3f2b8c1e-9a4d-4c7b-b1e0-5d6f7a8b9c0d\n",
  "2024-01-01T10:00,1.5\n",
  ("0\n"):rep(5000),
  ("10\n"):rep(5000),
  ("-1.25e-05,"):rep(1000),
  ("1.000000000000000000e+00 2.500000000000000000e-01\n"):rep(500),
  (utf16("<", "x\ty\r\n1\t2\r\n")),
  (utf16(">", "Größe\n1.5\n")),
  (utf16("<", "Привет, мир\n")),
  support.read_file("LICENSE"),
  support.read_file("README.md"),
  support.read_file("examples/kmeans.lua"),
}

describe("other formats", function()
  local folder
  lazy_setup(function()
    folder = support.folder()
    python.run(folder, WRITE_SAMPLES)
    enki.GpuVec.new("float", 16):save_image(folder.path .. "/a.png", 4, 4)
  end)
  lazy_teardown(function()
    local _ <close> = folder
  end)

  local function write(name, contents)
    return support.write_file(folder.path .. "/" .. name, contents)
  end

  local function assert_refused(path, type, ...)
    support.raises("file", function()
      enki.GpuVec.load(path, type)
    end, ...)
  end

  local function assert_loads(path, type)
    local vec <close> = enki.GpuVec.load(path, type)
    checks.same_bytes(support.read_file(path), vec:to_bytes())
  end

  local function assert_known(contents, name, format)
    for _, path in ipairs({ write("copy-" .. name, contents), write("data.bin", contents) }) do
      for _, type in ipairs({ "float", "dvec3", "u8vec4" }) do
        assert_refused(path, type, format, "hint: ")
      end
      assert_refused(path, nil, format)
      assert_loads(path, "int8_t")
    end
    assert_refused(write("wrong.npy", contents), "uint8_t", format, "not a .npy file")
    local copy = folder.path .. "/SAVED-" .. name:upper()
    enki.GpuVec.load(folder.path .. "/data.bin", "uint8_t"):save(copy)
    checks.same_bytes(contents, support.read_file(copy))
  end

  for name, format in pairs(SAMPLES) do
    it(("include %s under any name, which loads and saves only as bytes"):format(name), function()
      assert_known(support.read_file(folder.path .. "/" .. name), name, format)
    end)
  end

  for i, contents in ipairs(TEXTS) do
    it(("include text %d under any name, which loads and saves only as bytes"):format(i), function()
      assert_known(contents, "a.csv", "it is text")
    end)
  end

  it("include numbers that repeat, and other spellings of them, under a name that says text", function()
    for _, contents in ipairs({ "1.0 ", "0.5,", "1.5\t", "12% ", "1.2345D+00, " }) do
      assert_refused(write("list.txt", contents:rep(100)), "float", "it is text")
    end
  end)

  it("name the calls that read text and pictures", function()
    assert_refused(write("a.csv", "x,y\n1,2\n"), nil, "enki.read_csv")
    enki.GpuVec.new("int", 1):save_image(folder.path .. "/b.png", 1, 1)
    assert_refused(folder.path .. "/b.png", nil, "enki.GpuVec.load_image")
  end)

  it("include a .npy file under another name", function()
    local path = write("array.dat", support.read_file(folder.path .. "/a.npy"))
    assert_refused(path, "double", "it is a NumPy .npy file", "rename it")
    assert_refused(path, nil, "it is a NumPy .npy file")
    assert_loads(path, "uint8_t")
  end)

  it("are not told by a first number alone, unless the extension agrees", function()
    for magic, name in pairs({
      ["\x1f\x8b\8\0"] = "x.gz",
      ["II*\0"] = "x.tif",
      ["BM\0\0"] = "x.bmp",
      ["PK\3\4"] = "x.zip",
      ["\xff\xd8\xff\xe0"] = "x.jpg",
      ["CDF\1"] = "x.nc",
      ["PAR1"] = "x.parquet",
      ["P5\n\0"] = "x.pgm",
      ["(\xb5/\xfd"] = "x.zst",
    }) do
      for _, rest in ipairs({ "", ("\0"):rep(400), ("<i4i4i4"):pack(8, 768, 3), ("<ff"):pack(0.1, 2.5) }) do
        assert_loads(write("data.bin", magic .. rest), "int")
        assert_loads(write("out.csv", magic .. rest), "int")
        assert_refused(write(name, magic .. rest), "int", "not raw int elements")
      end
    end
  end)

  it("leave a way round for raw bytes that look like one", function()
    local path = folder.path .. "/chance.bin"
    enki.GpuVec.new("uint", { 0x0a322c31, 0x0a342c33 }):save(path)
    assert_refused(path, "uint", 'load it as "uint8_t", then call :view(type)')
    assert.same({ 0x0a322c31, 0x0a342c33 }, enki.GpuVec.load(path, "uint8_t"):view("uint"):to_table())
  end)

  it("do not include printable fills, floats or character codes", function()
    local cases = {
      { "float", ("<ffff"):pack(0.7, 0.9, 3.3, 10.2) },
      { "float", ("<ff"):pack(34.55, 0.9):rep(50) },
      { "float", ("<f"):pack(0.7 / 256):rep(50) },
      { "float", "abc?de @" },
      { "float", "1,2?" .. ("333?fff?"):rep(20) },
      { "float", "\u{feff}?" },
      { "double", ("<dd"):pack(8.2, 10.2) },
      { "uint16_t", (("x,y\n1,2\nsome words\n"):gsub(".", "%0\0")) },
      { "uint16_t", ("<I2"):pack(2608):rep(50) },
      { "uint16_t", ("<I2I2I2I2I2"):pack(2640, 2643, 2641, 2645, 2640) },
      { "int16_t", ("<i2i2i2i2"):pack(-257, 300, -1200, 44) },
      { "u8vec3", ("dd "):rep(2000) },
      { "u8vec3", ("22 "):rep(2000) },
    }
    for byte = 0, 255 do
      for _, length in ipairs({ 4, 8, 5000 }) do
        cases[#cases + 1] = { "uint", string.char(byte):rep(length) }
      end
    end
    for _, case in ipairs(cases) do
      assert_loads(write("out.csv", case[2]), case[1])
      assert_loads(write("data.bin", case[2]), case[1])
    end
  end)

  it("do not include what NumPy writes raw, under any name", function()
    local listed = python.run(
      folder,
      [=[
random = np.random.default_rng(1)
kinds = [
    ("float", "f4", lambda n: random.random(n)),
    ("float", "f4", lambda n: random.normal(0, 10.0 ** random.integers(-6, 7), n)),
    ("float", "f4", lambda n: random.uniform(0, 60, n).round(1)),
    ("double", "f8", lambda n: random.uniform(-5, 40, n).round(1)),
    ("int", "i4", lambda n: random.integers(-1000, 1000, n)),
    ("uint", "u4", lambda n: random.integers(0, 2**32, n)),
    ("uint", "u4", lambda n: random.integers(1.6e9, 1.8e9) + np.arange(n)),
    ("int64_t", "i8", lambda n: random.integers(0, 10**6, n)),
    ("int16_t", "i2", lambda n: random.normal(0, 6000, n).clip(-32768, 32767)),
    ("uint16_t", "u2", lambda n: random.integers(8000, 30000) + random.integers(0, 40, n)),
    ("u8vec3", "u1", lambda n: random.integers(40, 110) + random.integers(0, 16, 3 * n)),
    ("u8vec4", "u1", lambda n: random.integers(32, 127, 64 * n)),
]
names = ["bin", "csv", "txt", "png", "gz", "bmp", "pkl", "tif"]
for kind, (type, code, make) in enumerate(kinds):
    for i, n in enumerate([1, 2, 3, 4, 6, 8, 16] * 40 + [100, 1024, 20000] * 3):
        name = f"raw-{kind}-{i}.{names[i % len(names)]}"
        make(n).astype(code).tofile(name)
        print(type, name)
]=]
    )
    local loaded = 0
    for type, name in listed:gmatch("(%S+) (%S+)") do
      assert_loads(folder.path .. "/" .. name, type)
      loaded = loaded + 1
    end
    assert.equal(12 * 289, loaded)
  end)
end)

describe("another format's name", function()
  local function assert_refused(method, vec, name, ...)
    local folder <close> = support.folder()
    local path = support.write_file(folder.path .. "/" .. name, "precious")
    support.raises("argument", function()
      local side = method == "save_image" and 2 or nil
      vec[method](vec, path, side, side)
    end, name, ...)
    assert.equal("precious", support.read_file(path))
  end

  it("is refused by save, with what to do instead", function()
    for name, advice in pairs({
      ["out.csv"] = "enki.write_csv",
      ["OUT.Json"] = "to_table",
      ["a.png"] = "save_image",
      ["a.JPG"] = "save_image",
      ["a.npz"] = "a .npy file",
      ["a.npy.gz"] = "pack that afterwards",
      ["a.h5"] = "a .npy file",
    }) do
      assert_refused("save", enki.GpuVec.new("float", { 0.7, 0.9 }), name, advice)
      assert_refused("save", enki.GpuVec.new("uint8_t", { 1, 2, 3, 4 }), name, advice)
    end
    assert_refused("save", enki.GpuVec.new("uint8_t", { 200, 250, 99 }), "a.txt")
    assert_refused("save", enki.GpuVec.from_bytes("uint8_t", "x,y\n1,2\n"), "a.png")
    assert_refused("save", enki.GpuVec.from_bytes("uint8_t", "GIF89a\0\0"), "a.png")
  end)

  it("is refused by save_image, with what to do instead", function()
    for name, advice in pairs({
      ["a.gif"] = "ends in .png",
      ["a.JPEG"] = "ends in .png",
      ["a.svg"] = ".png",
      ["a.npy"] = "vec:save(path)",
      ["a.bin"] = "vec:save(path)",
      ["a.RAW"] = "vec:save(path)",
      ["a.csv"] = "enki.write_csv",
    }) do
      assert_refused("save_image", enki.GpuVec.new("float", 4), name, advice)
    end
  end)

  it("is not an unknown extension, or none", function()
    local folder <close> = support.folder()
    local vec = enki.GpuVec.new("int", { 7 })
    support.shell(("mkdir %s/in.csv"):format(folder.path))
    for _, name in ipairs({ "frame.001", "x.dat", "csv", "a.csv.bak", "a.pn", "in.csv/data" }) do
      local path = folder.path .. "/" .. name
      vec:save(path)
      assert.equal("\7\0\0\0", support.read_file(path))
      vec:save_image(path, 1, 1)
      assert.equal("\x89PNG", support.read_file(path):sub(1, 4))
    end
  end)

  it("is allowed for any bytes that read as text, or none", function()
    local folder <close> = support.folder()
    for _, contents in ipairs({ "", "A", "AAAA", "é" }) do
      enki.GpuVec.from_bytes("uint8_t", contents):save(folder.path .. "/a.txt")
      assert.equal(contents, support.read_file(folder.path .. "/a.txt"))
    end
  end)
end)
