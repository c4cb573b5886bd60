--- The formats that people's files have: what each is called, how it is named, and how it starts.
local npy = require("enki.files.npy")
local text = require("enki.files.text")

local formats = {}

--- How much of a file's start decides its format.
formats.START_BYTES = 4096

--- What to do instead.
---@class enki.Advice
---@field load? string
---@field save string

---@class enki.Format
---@field name string
---@field advice enki.Advice
---@field extensions string
---@field signatures string[] patterns for a start that raw numbers do not have by chance
---@field magic? string a pattern that could be a first number, so it counts only under one of the extensions

local CONVERT = "vec:save writes a .npy file, or raw bytes under a name such as .bin"
local SAVE_IMAGE = "vec:save_image(path, width, height) writes a PNG, under a name that ends in .png"
---@type table<string, enki.Advice>
local ADVICE = {
  npy = {
    load = "rename it to end in .npy, for enki.GpuVec.load",
    save = "vec:save(path) writes a .npy file",
  },
  raw = { save = "vec:save(path) writes raw bytes" },
  npz = { load = "unzip it, and load one of the .npy files in it", save = CONVERT },
  packed = { load = "unpack it first", save = CONVERT .. ": pack that afterwards" },
  sheet = { load = "export it as CSV, and read that with enki.read_csv", save = CONVERT },
  data = { load = "read it in Python, and write the array with numpy.save", save = CONVERT },
  png = { load = "read it with enki.GpuVec.load_image(path)", save = SAVE_IMAGE },
  picture = { load = "convert it to PNG, and read that with enki.GpuVec.load_image(path)", save = SAVE_IMAGE },
  text = {
    load = "enki.read_csv(path) reads a table of text",
    save = "enki.write_csv(path, {name = vec}) writes CSV, and vec:to_table() gives the values for other text; "
      .. CONVERT,
  },
}

---@param count integer
---@return string pattern
local function skip(count)
  return ("."):rep(count)
end

local ZIP = "PK\3\4[\10-\63]...[\0\8\9\12\14]\0" .. skip(20)
local HDF5 = "\x89HDF\r\n\x1a\n"
local JPEG = "\xff\xd8\xff"

-- The name, the advice, the extensions, then the signatures. The first row that fits names a file.
-- stylua: ignore
local ROWS = {
  { "a NumPy .npy file", "npy", "npy", npy.MAGIC },
  { "a NumPy .npz file (a zip archive)", "npz", "npz", ZIP .. "[ -~]-%.npy", magic = "PK[\3\5][\4\6]" },
  { "an Excel .xlsx or other office file (a zip archive)", "sheet", "xlsx xlsm ods docx",
    ZIP .. "%[Content_Types", ZIP .. "docProps/", ZIP .. "_rels/", ZIP .. "xl/", magic = "PK\3\4" },
  { "a PyTorch file (a zip archive)", "data", "pt pth", ZIP .. "[ -~]-/data%.pkl", magic = "PK\3\4" },
  { "a zip archive", "packed", "zip", ZIP .. "[^\0-\31]", "PK\5\6" .. ("\0"):rep(18) .. "$",
    magic = "PK[\3\5][\4\6]" },
  { "a gzip file", "packed", "gz tgz gzip", "\x1f\x8b\8\0....[\0\2\4][\3\7\10\11\19\255].[^\0]",
    "\x1f\x8b\8\8....[\0\2\4][\0-\19\255][ -~][ -~]+\0", "\x1f\x8b\8\4......\6\0BC", magic = "\x1f\x8b\8" },
  { "a bzip2 file", "packed", "bz2 tbz2", "BZh[1-9]1AY&SY", magic = "BZh[1-9]" },
  { "an xz file", "packed", "xz txz", "\xfd7zXZ\0" },
  { "an LZMA file", "packed", "lzma", "]\0\0\x80\0" .. ("\xff"):rep(8) .. "\0.[^\0]",
    magic = "]\0\0.[\0-\4][^\0]" },
  { "a Zstandard (zstd) file", "packed", "zst zstd", "%(\xb5/\xfd[\0\4 $`d\x80\x84\xa0\xa4].?.?[^\0]",
    magic = "%(\xb5/\xfd" },
  { "an LZ4 file", "packed", "lz4", '\4"M\24[@-}][@P`p]', magic = '\4"M\24' },
  { "a zlib stream", "packed", "zlib zz", magic = "x[\1^\x9c\xda][^\0]" },
  { "a 7z archive", "packed", "7z", "7z\xbc\xaf'\28" },
  { "a RAR archive", "packed", "rar", "Rar!\26\7" },
  { "a tar archive", "packed", "tar", skip(257) .. "ustar[\0 ][0 ]" },
  { "a PNG image", "png", "png", "\x89PNG\r\n\26\n" },
  { "a JPEG image", "picture", "jpg jpeg jfif", JPEG .. "[\xe0-\xef\xfe]..%a%a%a", JPEG .. "\xdb\0[C\x84]",
    magic = JPEG .. "[\xc0-\xfe]" },
  { "a GIF image", "picture", "gif", "GIF8[79]a" },
  { "a TIFF image", "picture", "tif tiff", "II%*\0.*\0\1[\3\4]\0\1\0\0\0....\1\1[\3\4]\0",
    "MM\0%*.*\1\0\0[\3\4]\0\0\0\1....\1\1\0[\3\4]", magic = "([IM])%1\0?[*+]\0" },
  { "a BMP image", "picture", "bmp", "BM....\0\0\0\0..\0\0[\12(48l|]\0\0\0.?.?.?.?....\1\0[\1-\32]\0",
    magic = "BM" },
  { "a PNM image (PBM, PGM or PPM)", "picture", "pnm pbm pgm ppm pam pfm", "P[1-6Ff]%s+%d+%s+%d+%s",
    "P[1-6]%s+#[^\n]*\n[#%d]", "P7\nWIDTH", magic = "P[1-7]%s" },
  { "a WebP image", "picture", "webp", "RIFF....WEBP" },
  { "an OpenEXR image", "picture", "exr", "v/1\1\2..\0%a%a%a", magic = "v/1\1\2" },
  { "a HEIF or AVIF image", "picture", "heic heif avif", "....ftyphei", "....ftypavi", magic = "....ftyp" },
  { "a DICOM image", "picture", "dcm", skip(128) .. "DICM\2\0" },
  { "a PDF document", "picture", "pdf", "%%PDF%-%d" },
  { "a WAV sound file", "data", "wav", "R[IF][F6][FX4]....WAVE" },
  { "a FLAC sound file", "data", "flac", 'fLaC[\0\x80]\0\0"' },
  { "an Ogg sound file", "data", "ogg opus", "OggS\0\2\0\0\0\0\0\0\0\0..?.?.?[^\0]" },
  { "an MP3 sound file", "data", "mp3", "ID3[\2-\4]\0.....%u%u%u", magic = "\xff[\xe3\xf3\xfb][\x10-\xef]" },
  { "an MP4 or QuickTime file", "data", "mp4 m4a mov", "\0\0\0.ftyp" },
  { "an AVI video", "data", "avi", "RIFF....AVI " },
  { "a Matroska or WebM video", "data", "mkv webm", "\x1aE\xdf\xa3.-B\x82.[mw][ae][tb]" },
  { "a NetCDF file", "data", "nc nc4", "CDF[\1\2]....\0\0\0\10", "CDF\5........\0\0\0\10",
    magic = "CDF[\1\2\5]" },
  { "a NetCDF-4 (HDF5) file", "data", "nc nc4", magic = HDF5 },
  { "an HDF5 file", "data", "h5 hdf5 hdf", HDF5 },
  { "a MATLAB file", "data", "mat", "MATLAB %d%.%d MAT%-file", magic = "MATLAB" },
  { "a FITS file", "data", "fits fit fts", "SIMPLE  = " },
  { "a NIfTI file", "data", "nii", "\92\1\0\0" .. skip(340) .. "n%+1\0" },
  { "a Parquet file", "data", "parquet", "PAR1\21[\0-\6]\21", "PAR1.*PAR1$", magic = "PAR1" },
  { "an Arrow (Feather) file", "data", "arrow feather", "ARROW1", magic = "FEA1" },
  { "an SQLite database", "data", "sqlite sqlite3 db", "SQLite format 3\0" },
  { "an Excel .xls or other office file", "sheet", "xls doc", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" },
  { "a safetensors file", "data", "safetensors", '....\0\0\0\0{%s*"[^"]+"%s*:%s*{',
    magic = '....\0\0\0\0{["}]' },
  { "a GGUF file", "data", "gguf", "GGUF[\1-\3]\0\0\0" },
  { "a Python pickle", "data", "pkl pickle", "\x80[\4\5]\x95...\0\0\0\0\0[]}(\x8c\x8fBCGJKM]",
    "\x80[\2\3][]}]q\0[(.KGX]",
    "\x80[\2\3]c[%w_.]+\n[%w_]+\n", magic = "\x80[\2-\5][(-\x96]" },
  { "a PLY mesh", "data", "ply", "ply\r?\nformat " },
  { "another kind of picture", "picture", "tga ico cur jp2 j2k jxl hdr qoi dds ktx ktx2 eps ps psd xcf pcx xpm" },
  { "another program's data", "data", "stl glb fbx vtk vtu h5ad onnx rds rda rdata sav dta orc avro grib las laz" },
  { "text", "text", "txt text csv tsv tab json jsonl ndjson geojson gltf obj mtx xyz fa fasta fastq xml html htm "
    .. "svg md yaml yml toml ini log lua" },
  { "raw bytes", "raw", "bin raw" },
}

---@type enki.Format[]
local ALL = {}
for i, row in ipairs(ROWS) do
  local name, advice, extensions = table.unpack(row)
  local signatures = { table.unpack(row, 4) }
  ALL[i] = {
    name = name,
    advice = ADVICE[advice],
    extensions = extensions,
    signatures = signatures,
    magic = row.magic,
  }
end

---@param format enki.Format
---@param path string
---@return boolean
local function is_named(format, path)
  local extension = path:lower():match("%.(%w+)$")
  return extension ~= nil and format.extensions:find("%f[%w]" .. extension .. "%f[%W]") ~= nil
end

--- The format that a path's extension promises, if it is a known one.
---@param path string
---@return enki.Format?
function formats.by_name(path)
  for _, format in ipairs(ALL) do
    if is_named(format, path) then
      return format
    end
  end
end

formats.NPY, formats.PNG = formats.by_name(".npy"), formats.by_name(".png")
formats.TEXT, formats.RAW = formats.by_name(".txt"), formats.by_name(".raw")

---@param format enki.Format
---@param start string
---@param path string
---@return boolean
local function starts_as(format, start, path)
  for _, signature in ipairs(format.signatures) do
    if start:find("^" .. signature) then
      return true
    end
  end
  return format.magic ~= nil and is_named(format, path) and start:find("^" .. format.magic) ~= nil
end

--- The format of a file that starts so. Nothing if it could well be raw numbers.
---@param start string
---@param path string which only confirms what the content suggests
---@return enki.Format?
function formats.by_content(start, path)
  for _, format in ipairs(ALL) do
    if starts_as(format, start, path) then
      return format
    end
  end
  return text.is_likely(start, is_named(formats.TEXT, path)) and formats.TEXT or nil
end

--- Whether a file that starts so is what its extension promises.
---@param start string
---@param path string
---@return boolean
function formats.fits_name(start, path)
  for _, format in ipairs(ALL) do
    if is_named(format, path) and starts_as(format, start, path) then
      return true
    end
  end
  return is_named(formats.TEXT, path) and text.is_readable(start)
end

return formats
