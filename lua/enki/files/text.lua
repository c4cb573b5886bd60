--- Tells text from raw numbers, by the start of a file. Printable bytes prove nothing, as the float 0.7 is
--- "333?": text also has the shape of numbers, words or lines.
local text = {}

local NOT_ASCII = "[\x80-\xff]"
-- Of either sign, from about 2^-31 to 2^33, and of doubles over a far wider range.
local NOT_TOP_OF_FLOAT = "[^\x30-\x4f\xb0-\xcf]"
-- Beyond this many bytes, noise is never all printable.
local SHORT = 64
local LONGEST_WORD, LONGEST_NUMBER = 24, 32

-- Each byte-order mark, and the format of a code unit. UTF-32's begins like UTF-16's, so it comes first.
local WIDE_ENCODINGS =
  { { "\xff\xfe\0\0", "<I4" }, { "\0\0\xfe\xff", ">I4" }, { "\xff\xfe", "<I2" }, { "\xfe\xff", ">I2" } }

--- Without a byte-order mark, and in UTF-8 if one names UTF-16 or UTF-32. Nearly any pair of bytes is a
--- character beyond the alphabets, so those become a byte that is no evidence of text.
---@param start string
---@return string
local function decode(start)
  for _, encoding in ipairs(WIDE_ENCODINGS) do
    local mark, unit = table.unpack(encoding)
    if start:sub(1, #mark) == mark then
      return (
        start:sub(#mark + 1):gsub(("."):rep(#mark), function(bytes)
          local code = unit:unpack(bytes)
          return code < 0x700 and utf8.char(code) or "\xff"
        end)
      )
    end
  end
  return (start:gsub("^\u{feff}", ""))
end

--- A long text may have form feeds, a terminal's colours and DOS's end mark.
---@param body string
---@return boolean
local function has_controls(body)
  return body:find(#body > SHORT and "[\0-\8\11\14-\25\28-\31\127]" or "[\0-\8\11\12\14-\31\127]") ~= nil
end

--- Allows for a last character that is cut short.
---@param bytes string
---@return boolean
local function is_utf8(bytes)
  local _, bad = utf8.len(bytes)
  return not bad or #bytes > SHORT and bad > #bytes - 3
end

---@param bytes string
---@param pattern string
---@return integer
local function count(bytes, pattern)
  return select(2, bytes:gsub(pattern, ""))
end

--- Whether the bytes are one element of this size, over and over. Long ones may end inside an element.
---@param bytes string
---@param size integer
---@return boolean
function text.is_fill(bytes, size)
  return (#bytes % size == 0 or #bytes > SHORT) and bytes:sub(size + 1) == bytes:sub(1, -size - 1)
end

--- The last `kept` bytes of each element.
---@param bytes string
---@param size integer
---@param kept integer
---@return string
local function high_bytes(bytes, size, kept)
  local whole = bytes:sub(1, #bytes - #bytes % size)
  return (whole:gsub(("."):rep(size - kept) .. "(" .. ("."):rep(kept) .. ")", "%1"))
end

--- Whether the bytes read well as floats of everyday sizes, or as elements that lie close together.
---@param bytes string
---@return boolean
local function has_elements(bytes)
  for _, size in ipairs({ 4, 8 }) do
    if #bytes % size == 0 and not high_bytes(bytes, size, 1):find(NOT_TOP_OF_FLOAT) then
      return true
    end
  end
  for _, size in ipairs({ 2, 3, 4, 8 }) do
    local half = (size + 1) // 2
    if #bytes >= 2 * size and text.is_fill(high_bytes(bytes, size, half), half) then
      return true
    end
  end
  return false
end

---@param body string
---@return boolean
local function is_numbers(body)
  -- The start of a long file may end inside a number.
  local last_gap = #body > SHORT and body:find("[%s,;][%w.+-]*$", -LONGEST_NUMBER)
  local whole = body:sub(1, last_gap or -1)
  local fields = whole:find("^%s*[[(]") and whole:gsub("[][()]", " ") or whole
  for field in fields:gmatch('[^%s,;|"]+') do
    if not tonumber(field) and not field:lower():find("^[-+]?[ni][an][nf]$") then
      return false
    end
  end
  local has_loose_end = #body <= SHORT and (body:find("^[,;|]") or body:find("[,;|[(]$"))
  return not has_loose_end and body:find("[%s,;.%]]") ~= nil and body:find("%d") ~= nil
end

--- Whether it is words and numbers, with gaps between them. The shorter it is, the less else it may have.
---@param body string in ASCII
---@return boolean
local function is_words(body)
  local in_words = 0
  -- The T of a timestamp counts as one of its digits.
  for run in body:gsub("(%d)T(%d%d:)", "%10%2"):gmatch("%w+") do
    local is_word = run:find("^%d+$") or run:find("^%u?%l+$") or run:find("^%u+$")
    in_words = in_words + (is_word and #run <= LONGEST_WORD and #run or 0)
  end
  local oddities = count(body, "%w") - in_words + count(body, "[*+<=>@\\^`|~&]") + count(body, "%w[%[{$#]")
  local has_gaps = #body > 4 and body:find("\n") or body:find('[%s,"]') and body:find("%l")
  return has_gaps ~= nil and in_words >= math.max(2, #body / 16) and oddities <= math.max(0, #body - 16) / 4
end

--- Whether it has a line break, among too many different characters to be a few values that repeat.
---@param body string
---@return boolean
local function is_lines(body)
  local seen, different = {}, 0
  for character in body:gmatch(".") do
    seen[character], different = true, different + (seen[character] and 0 or 1)
  end
  return #body >= 32 and different >= 12 and seen["\n"] == true
end

--- With a letter for each character beyond ASCII. Nothing unless those are UTF-8, or a few letters of words.
---@param body string
---@return string?
local function to_ascii(body)
  if is_utf8(body) then
    -- Scripts of three-byte characters may have no spaces, so each of those stands for a word.
    body = body:gsub("[\xe0-\xf4][\x80-\xbf]*", "a "):gsub("[\x80-\xbf]", "")
  elseif count(body, NOT_ASCII) > math.min(#body / 6, #body / SHORT + 2 * count(body, "%a[\xc0-\xff]%l")) then
    return nil
  end
  return (body:gsub(NOT_ASCII, "a"))
end

--- Whether the bytes are far likelier to be text than raw numbers. A last line break is evidence that a few
--- bytes need.
---@param start string
---@param is_named boolean as text. Then numbers are enough: four bytes of them, or fractions that repeat.
---@return boolean
function text.is_likely(start, is_named)
  local body = decode(start)
  local is_ended = body:find("\n$") ~= nil
  if
    is_named
    and #body > 8
    and body:find("%d[.%%]")
    and is_numbers((body:gsub("(%d)%%", "%1"):gsub("(%d)D", "%1E")))
  then
    return true
  end
  local repeats = #body > 4 and text.is_fill(body, 4) or #body > 3 and text.is_fill(body, 3)
  if has_controls(body) or repeats and not body:find("\n") then
    return false
  end
  local below_heading = body:match("^[^\n]*\n(.*)") or ""
  if is_numbers(body) then
    return is_ended or #start > (is_named and 3 or 4)
  elseif is_numbers(below_heading) and (is_ended or #below_heading > 2 and #start > 4) then
    return true
  end
  local ascii = (is_ended or #start > 8 or body:find('^[[{]".*[%]}]$'))
    and not has_elements(body)
    and to_ascii(body)
  return ascii and (is_words(ascii) or is_lines(ascii)) or false
end

--- Whether an editor would show the bytes as text, whatever they were meant as.
---@param start string
---@return boolean
function text.is_readable(start)
  local body = decode(start)
  return not has_controls(body) and is_utf8(body) or text.is_likely(start, true)
end

return text
