--- The two files that tie the runners together: a plan of jobs, and the same lines with their outcomes.

---One case on one runner. The CUDA and Python runners, and bench/run, rely on the order of the columns.
---@class Job
---@field case string
---@field runner string
---@field work string
---@field distribution "uniform"|"equal"|"zipf"
---@field elements integer
---@field bins integer
---@field steps integer Dispatches that make one run of a latency case; its value is per step.
---@field batch integer Runs between two device marks; the value is per run.
---@field budget number Seconds after which no further sample starts.
---@field unit "s"|"bytes"|"cores"
---@field traffic? integer The least bytes of device memory that one run reads and writes.
---@field tolerance number The relative error allowed in the result.
---@field limit? number On a peer, the most that enki may take as a multiple of it; on enki, in `unit`.
---@field aim? number A stricter `limit` that is hoped for.
---@field baseline? string Another case. enki's `limit` is then a multiple of its own time there.
---@field warm_up? number Seconds of runs before the first sample, if not the runner's usual.
---@field samples integer The most to take.

---@class Measurement: Job
---@field value? number The median, in `unit`.
---@field result? string Numbers with spaces between, to compare with the oracle's.
---@field error? string
---@field deviation? number The largest relative error that the runner found itself, in output that `result` omits.

local tsv = {}

local JOB_COLUMNS =
  "case runner work distribution elements bins steps batch budget unit traffic tolerance limit aim baseline warm_up samples"
local COLUMNS = {}
for name in (JOB_COLUMNS .. " value result error deviation"):gmatch("%S+") do
  COLUMNS[#COLUMNS + 1] = name
end
local JOB_WIDTH = #COLUMNS - 4
local IS_TEXT = { result = true, error = true }

---@param device string
---@param with_outcome boolean
---@return string
function tsv.header(device, with_outcome)
  return ("# %s\n%s\n"):format(device, table.concat(COLUMNS, "\t", 1, with_outcome and #COLUMNS or JOB_WIDTH))
end

---@param row Job|Measurement
---@param with_outcome boolean
---@return string
function tsv.format(row, with_outcome)
  local cells = {}
  for i = 1, with_outcome and #COLUMNS or JOB_WIDTH do
    cells[i] = tostring(row[COLUMNS[i]] or ""):gsub("%s+", " ")
  end
  return table.concat(cells, "\t") .. "\n"
end

---@param line string
---@return Measurement
function tsv.parse(line)
  local row, cells = {}, (line .. "\t"):gmatch("(.-)\t")
  for _, name in ipairs(COLUMNS) do
    local cell = cells()
    if cell and cell ~= "" then
      row[name] = not IS_TEXT[name] and tonumber(cell) or cell
    end
  end
  return row
end

---@param path string
---@return Measurement[] rows
---@return string device
function tsv.read(path)
  local file <close> = assert(io.open(path))
  local device = file:read("l", "l"):sub(3)
  local rows = {}
  for line in file:lines() do
    rows[#rows + 1] = tsv.parse(line)
  end
  return rows, device
end

return tsv
