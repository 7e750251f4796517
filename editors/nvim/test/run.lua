-- Tests the plug-in against the server in $BGLLS: nvim --headless --clean -l editors/nvim/test/run.lua [WORDS]
-- With WORDS, only the tests whose names hold them are run.
local folder = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = folder .. "/?.lua;" .. package.path

local editor = require("editor")

vim.o.swapfile = false
vim.opt.runtimepath:prepend(editor.plugin)
vim.cmd.runtime("plugin/bgl.lua")

local suites = { "setup", "editing", "strings", "running", "values", "asking", "lasting", "debugging", "testing", "screen" }

local passed, failed = 0, 0
for _, suite in ipairs(suites) do
  for name, test in vim.spairs(require(suite)) do
    if (suite .. ": " .. name):find(arg[1] or "", 1, true) then
      editor.reset()
      local ok, problem = xpcall(function()
        test()
        editor.equal(vim.v.errmsg, "")
      end, debug.traceback)
      io.stdout:write(("%s %s: %s\n"):format(ok and "ok  " or "FAIL", suite, name))
      if ok then
        passed = passed + 1
      else
        failed = failed + 1
        io.stdout:write(problem, "\n", editor.describe(), "\n")
      end
    end
  end
end
editor.reset()
io.stdout:write(("%d passed, %d failed\n"):format(passed, failed))
vim.cmd.cquit({ count = (failed > 0 or passed == 0) and 1 or 0 })
