-- Diagnostics, lenses and edits.
local boards = require("boards")
local editor = require("editor")

local tests = {}

tests["a start-tag problem is mended, and the board runs from its lens"] = function()
  local buf = editor.open_board((boards.greeting:gsub('"start"', '"Start"')))
  local problem = editor.wait("a start-tag problem", function()
    return editor.diagnostic(buf, "start-tag-typo")
  end)
  vim.fn.cursor(problem.lnum + 1, problem.col + 1)
  vim.lsp.buf.code_action({
    context = { only = { "quickfix" }, diagnostics = { problem.user_data.lsp } },
    apply = true,
  })
  editor.wait("the problem to go", function()
    return not editor.diagnostic(buf, "start-tag-typo")
  end)
  editor.equal(editor.text(buf), boards.greeting)

  editor.wait_for_lenses(buf, { "Invoke", "Run" })
  editor.go_to('"ask"')
  editor.press("grx")
  editor.prompt().answer("Run")
  local name = editor.prompt()
  editor.equal({ name.prompt, name.default }, { "Name: ", "World" })
  name.answer("Ada")
  local lines = vim.api.nvim_buf_get_lines(editor.wait_for_end("done"), 0, 5, true)
  editor.equal(lines, { "Run board.bgl.json", "", "> Name: Ada", "· log: greeting", "< text: Hello, Ada!" })
  editor.equal(vim.api.nvim_get_current_buf(), buf)
end

tests["lenses follow edits"] = function()
  local buf = editor.open_board(boards.labels)
  editor.wait_for_lenses(buf, { "Invoke", 'Invoke "very late"', "Run", 'Run "very late"' })
  vim.cmd("silent %s/very late/early/")
  editor.wait_for_lenses(buf, { "Invoke", 'Invoke "early"', "Run", 'Run "early"' })
end

tests["diagnostics are pushed, and follow an edit to a called board"] = function()
  local called = editor.open_board(boards.greeting, "called.bgl.json")
  local caller = editor.open_board(boards.showing("invoke", { ["$board"] = "called.bgl.json", who = "Ada" }), "caller.bgl.json")
  editor.equal(vim.lsp.get_clients()[1].server_capabilities.diagnosticProvider, nil)
  local function problems()
    return vim.diagnostic.get(caller, { severity = { min = vim.diagnostic.severity.WARN } })
  end
  editor.wait("the first diagnostics", function()
    return #vim.diagnostic.get(caller) > 0
  end)
  editor.equal(problems(), {})
  vim.api.nvim_buf_set_lines(called, 0, -1, true, { "[" })
  editor.wait("a problem in the caller", function()
    return #problems() > 0
  end)
end

tests["a node is renamed with its wires"] = function()
  local buf = editor.open_board(boards.greeting)
  editor.go_to('greet"')
  vim.lsp.buf.rename()
  local name = editor.prompt()
  editor.equal(name.default, "greet")
  name.answer("welcome")
  editor.wait("the rename", function()
    return editor.text(buf) == boards.greeting:gsub('"greet"', '"welcome"')
  end)
end

return tests
