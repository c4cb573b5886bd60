std = "lua54"
max_line_length = 110
-- StyLua cannot break a string or an annotation.
max_string_line_length = false
max_comment_line_length = 120
max_code_line_length = false
files["spec/safety/scripts"] = { read_globals = { "host" } }
files["spec"] = { std = "+busted" }
