-- Python with NumPy, as an independent reader and writer of files, and as a terminal.
local assert = require("luassert")
local support = require("spec.support")

local python = {}

python.COMMAND = os.getenv("ENKI_PYTHON") or "/usr/bin/python3"

-- Runs source in the folder, with NumPy as `np`. Returns what it prints.
function python.run(folder, source)
  local path = support.write_file(folder.path .. "/script.py", "import numpy as np\n" .. source)
  local result = support.shell(("cd %s && %s %s"):format(folder.path, python.COMMAND, path))
  assert.equal(0, result.status, result.err)
  return result.out
end

local READ_PNG = [[
import struct, zlib
data, at, chunks = open(%q, "rb").read(), 8, {}
assert data[:8] == b"\x89PNG\r\n\x1a\n"
while at < len(data):
    size, name = struct.unpack_from(">I4s", data, at)
    assert zlib.crc32(data[at + 4 : at + 8 + size]) == struct.unpack_from(">I", data, at + 8 + size)[0]
    chunks[name] = chunks.get(name, b"") + data[at + 8 : at + 8 + size]
    at += size + 12
width, height, depth, kind = struct.unpack_from(">IIBB", chunks[b"IHDR"])
assert (depth, kind) == (8, 6) and b"IEND" in chunks
raw, above = zlib.decompress(chunks[b"IDAT"]), [0] * (4 * width + 4)
print(width, height)
for y in range(height):
    method, *stored = raw[y * (4 * width + 1) :][: 4 * width + 1]
    row = [0] * 4
    for i, byte in enumerate(stored):
        a, b, c = row[i], above[i + 4], above[i]
        paeth = min((a, b, c), key=lambda near: abs(a + b - c - near))
        row.append((byte + (0, a, b, (a + b) // 2, paeth)[method]) %% 256)
    print(bytes(row[4:]).hex())
    above = row
]]

-- Returns the pixels as "rrggbbaa" from the top left, the width and the height.
function python.read_png(folder, path)
  local width, height, rows = python.run(folder, READ_PNG:format(path)):match("^(%d+) (%d+)(.*)$")
  local pixels = {}
  for pixel in rows:gmatch(("%x"):rep(8)) do
    pixels[#pixels + 1] = pixel
  end
  return pixels, tonumber(width), tonumber(height)
end

local IN_TERMINAL = [[
import os, pty, re, sys, fcntl, struct, termios, time
columns, rows, interrupt_at, command = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3].encode(), sys.argv[4]
child, terminal = pty.fork()
if child == 0:
    fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
    os.execvp("bash", ["bash", "-c", "exec env -u NO_COLOR -u COLORTERM -u LC_CTYPE TERM=xterm LC_ALL=C.UTF-8 " + command])
shown = b""
# Wine's console hides the cursor around each character, and moves it for a space and after a full line.
plain = lambda: re.sub(rb"\x1b\[\?25[hl]|\r\x1b\[\d+C", b"", shown).replace(b"\x1b[K\x1b[1C", b" ").replace(b"\r\n", b"\n")
try:
    while more := os.read(terminal, 65536):
        shown += more
        if interrupt_at and interrupt_at in plain():
            interrupt_at = b""
            time.sleep(0.3)
            os.write(terminal, b"\x03")
except OSError:
    pass
sys.stdout.buffer.write(plain())
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
]]

-- Runs a command, which may start with variables, in a new terminal, and returns what it shows. Options:
-- `columns`, `rows`, `interrupt_at`, a text soon after which to press Ctrl-C, and the `status` that is expected.
function python.in_terminal(command, options)
  local result = support.shell(
    ("%s -c %s %d %d %s %s"):format(
      python.COMMAND,
      support.quote(IN_TERMINAL),
      options.columns or 80,
      options.rows or 24,
      support.quote(options.interrupt_at or ""),
      support.quote(command)
    )
  )
  assert.equal(options.status or 0, result.status, result.out .. result.err)
  return result.out
end

return python
