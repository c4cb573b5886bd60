-- Damages a kernel source. Most changes keep to the grammar, so that they reach the later passes.
local corpus = require("spec.fuzz.corpus")

local function pick(list)
  return list[math.random(#list)]
end

-- A token is swapped for another of its family.
local FAMILIES = {}
local family_of = {}
for line in
  ([[
  int uint float double bool int64_t uint64_t uint8_t int16_t vec2 vec3 vec4 ivec2 uvec3 dvec2 bvec2 u8vec4 mat2 mat3x2 void
  in out inout uniform atomic append shared const precise
  + - * / % << >> & | ^ && || ^^ < > <= == != ,
  = += -= *= /= %= <<= |= ++ --
  0 1 2 3 -1 7u 64 65536 2147483647 4294967295u 0x8000000000000000ul 99999999999999999999 0.0 1.5 1e39 2.0lf true 017
  fetch_add fetch_sub fetch_min fetch_max fetch_and fetch_xor exchange store load inc dec fetch_update compare_exchange push contains length
  x y z w xy zx xx rgb index size cell tile cell_index tile_index in_bounds
  Relaxed Acquire Release AcqRel
  barrier memoryBarrier subgroupBarrier memoryBarrierShared subgroupElect printf assert atomicAdd atomicExchange
  min max abs modf frexp fract subgroupAdd subgroupBallot subgroupShuffle uaddCarry umulExtended transpose
  if while switch return break continue else case default do for struct kernel
  define undef ifdef ifndef elif endif include pragma error defined
  ( ) [ ] { } ; : ? . # ## " /* // \
]]):gmatch("[^\n]+")
do
  local family = {}
  for word in line:gmatch("%S+") do
    family[#family + 1], family_of[word] = word, family
  end
  FAMILIES[#FAMILIES + 1] = family
end
local TYPES, NUMBERS = family_of.int, family_of["0"]

-- `@` stands for the token that was there, `$` for a name of the source, `T` for a type and `N` for a number.
-- stylua: ignore
local EXPRESSIONS = {
  "@[$]", "@[N]", "$[@]", "@.x", "@.yx", "@.$", "T(@)", "T(@)[$]", "(@ + $)", "(@ * $)[$]", "($ > N ? @ : $)", "(@, $)",
  "(@ = $)", "@++", "-@", "!@", "$(@)", "$(@, $)", "@.length()", "@.load()", "T[](@, @)[$]", "(@)", "@[]", "@[T]",
  "min(@, $)", "space.x", "{@}", "{}", "(true ? @ : @)",
}
-- stylua: ignore
local STATEMENTS = {
  "T $ = $;", "T extra = T($);", "T extra[N];", "const T extra = T(N);", "shared T extra[N];", "$ = $;", "$[$] = $;",
  "$[$].x += N;", "$;", "$++;", "return;", "return $;", "break;", "if ($ > N) return;", "barrier();", "{ T $; }",
  "$.fetch_add(N);", "$[$].store($);", "$.push($);", 'printf("%d", $);', "assert($ == $);", "case N:",
  "struct Extra { T a; T b[N]; };", "T $(T a) { return a; }", "for (int i = 0; i < N; i++)", "if ($ == $)",
  "switch (int($)) { case N: $ = $; default: break; }", "\n#define $ $\n", "\n#if N\n", "shared atomic T extra;",
}

local function split(text)
  local tokens, position = {}, 1
  while position <= #text do
    local token = text:match("^[%a_][%w_]*", position)
      or text:match("^%d[%w.]*", position)
      or text:match('^"[^"]*"', position)
      or text:match("^%s+", position)
      or text:match("^[-+*/%%<>=!&|^#]+", position)
      or text:sub(position, position)
    tokens[#tokens + 1], position = token, position + #token
  end
  return tokens
end

local function is_name(token)
  return token:find("^[%a_][%w_]*$") and (not family_of[token] or token == "x")
end

-- The position of a random token that passes the test, or of any token if few do.
local function find(tokens, test)
  for _ = 1, 200 do
    local at = math.random(#tokens)
    if test(tokens[at]) then
      return at
    end
  end
  return math.random(#tokens)
end

local function fill(template, tokens, original)
  return (
    template:gsub("[@$TN]", function(hole)
      return hole == "@" and original
        or hole == "$" and tokens[find(tokens, is_name)]
        or pick(hole == "T" and TYPES or NUMBERS)
    end)
  )
end

local function ends_statement(token)
  return token == ";" or token == "{" or token == "}"
end

local function is_visible(token)
  return token:find("%S")
end

local function swap_in_family(tokens)
  local at = find(tokens, function(token)
    return family_of[token] and family_of[token] ~= family_of["("] or token:find("^%d")
  end)
  tokens[at] = pick(family_of[tokens[at]] or NUMBERS)
end

local function retype_everywhere(tokens)
  local old = tokens[find(tokens, function(token)
    return family_of[token] == TYPES and token ~= "void"
  end)]
  local new = pick(TYPES)
  for at, token in ipairs(tokens) do
    tokens[at] = token == old and new or token
  end
end

local function rename_everywhere(tokens)
  local old = tokens[find(tokens, is_name)]
  local new =
    pick({ "space", "main", "input", "a__b", "_", "xy", "length", "min", "f32", "Ordering", "tile", "GL_x" })
  for at, token in ipairs(tokens) do
    tokens[at] = token == old and new or token
  end
end

local function swap_name(tokens)
  tokens[find(tokens, is_name)] = tokens[find(tokens, is_name)]
end

local function grow_expression(tokens)
  local at = find(tokens, function(token)
    return is_name(token) or token:find("^%d")
  end)
  tokens[at] = fill(pick(EXPRESSIONS), tokens, tokens[at])
end

local function add_statement(tokens)
  table.insert(tokens, find(tokens, ends_statement) + 1, " " .. fill(pick(STATEMENTS), tokens))
end

local function borrow_line(tokens)
  local lines = {}
  for line in (math.random(2) == 1 and pick(corpus) or table.concat(tokens)):gmatch("[^\n]+") do
    lines[#lines + 1] = line
  end
  table.insert(
    tokens,
    find(tokens, ends_statement) + 1,
    "\n" .. (lines[math.random(#lines + 1)] or "") .. "\n"
  )
end

local function drop_statement(tokens)
  for at = find(tokens, ends_statement) + 1, #tokens do
    local was_last = ends_statement(tokens[at])
    tokens[at] = ""
    if was_last then
      return
    end
  end
end

local function add_noise(tokens)
  local at = find(tokens, is_visible)
  local noise =
    { "", " " .. pick(pick(FAMILIES)) .. " ", string.char(math.random(0, 255)), tokens[at]:rep(2) }
  tokens[at] = pick(noise)
end

-- stylua: ignore
local MUTATIONS = {
  swap_in_family, swap_in_family, swap_in_family, retype_everywhere, rename_everywhere, swap_name, grow_expression,
  grow_expression, add_statement, add_statement, borrow_line, drop_statement, add_noise,
}

return function(text)
  for _ = 1, pick({ 1, 1, 1, 1, 1, 1, 2, 4 }) do
    local tokens = split(text)
    pick(MUTATIONS)(tokens)
    text = table.concat(tokens)
  end
  return text
end
