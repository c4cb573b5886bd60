// node stylua.cjs check|fix FILES
// conda-forge builds StyLua for Lua 5.1 alone, so it cannot parse `//`, `<<` or `<close>`. Its makers' own
// WebAssembly build can, but has no command line. The settings are those of stylua.toml.
const fs = require("fs");
const stylua = require("@johnnymorganz/stylua");

const [mode, ...paths] = process.argv.slice(2);
for (const path of paths) {
  const config = stylua.Config.new();
  config.syntax = stylua.LuaVersion.Lua54;
  config.column_width = 110;
  config.indent_type = stylua.IndentType.Spaces;
  config.indent_width = 2;
  const text = fs.readFileSync(path, "utf8");
  const formatted = stylua.formatCode(text, config, undefined, stylua.OutputVerification.None);
  if (formatted !== text && mode === "fix") {
    fs.writeFileSync(path, formatted);
  } else if (formatted !== text) {
    console.error(`${path} is not formatted: run scripts/lint --fix`);
    process.exitCode = 1;
  }
}
