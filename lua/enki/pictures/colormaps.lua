--- Colour maps, as evenly spaced stops.
local errors = require("enki.errors")

-- The first three are samples of the maps by Stéfan van der Walt and Nathaniel Smith, which are CC0.
local NAMED = {
  viridis = "#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #fde725",
  inferno = "#000004 #210c4a #57106e #8a226a #bc3754 #e45a31 #f98e09 #f9cb35 #fcffa4",
  magma = "#000004 #1d1147 #51127c #832681 #b73779 #e75263 #fc8961 #fec488 #fcfdbf",
  gray = "#000000 #ffffff",
}

---@param colormap string|string[] a name, or a list of "#rrggbb"
---@return number[][] stops red, green and blue, from 0 to 1
return function(colormap)
  local colors, stops = colormap, {}
  if type(colormap) == "string" then
    if not NAMED[colormap] then
      errors.raise(
        "argument",
        errors.describe(colormap) .. " is not a colormap",
        errors.choices(colormap, NAMED)
      )
    end
    colors = {}
    for color in NAMED[colormap]:gmatch("%S+") do
      colors[#colors + 1] = color
    end
  end
  for i = 1, math.max(2, #colors) do
    local rgb = tonumber(tostring(colors[i]):match("^#(%x%x%x%x%x%x)$") or "", 16)
    if not rgb then
      errors.raise(
        "argument",
        ("colormap[%d] is %s, not a colour"):format(i, errors.describe(colors[i])),
        'give two or more, as in { "#000000", "#ff8800" }'
      )
    end
    stops[i] = { (rgb >> 16) / 255, (rgb >> 8 & 255) / 255, (rgb & 255) / 255 }
  end
  return stops
end
