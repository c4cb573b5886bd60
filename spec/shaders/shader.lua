local enki = require("enki")

-- A shader of the source, after the lines that most shaders start with.
return function(source, options)
  return enki.shader("#version 450\n" .. source, options)
end
