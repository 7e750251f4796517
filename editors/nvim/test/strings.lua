-- Strings as buffers.
local boards = require("boards")
local editor = require("editor")

local tests = {}

---@param at string
---@return integer buf
local function open_string(at)
  editor.go_to(at)
  vim.cmd.BglEdit()
  return editor.wait("the string's buffer", function()
    return vim.b.bgl_string_of and vim.api.nvim_get_current_buf()
  end)
end

tests["a long script is opened, changed, saved, run and undone"] = function()
  local long = "() => { " .. ("/* a long line */ "):rep(400) .. "return 'before'; }"
  local before = boards.script(long)
  local board = editor.open_board(before)
  local script = open_string("before")
  editor.equal({ editor.text(script), vim.bo[script].filetype, vim.fn.expand("<cword>") }, { long, "javascript", "before" })
  vim.cmd("silent write")

  vim.api.nvim_buf_set_lines(script, 0, -1, true, { "() => {", '  return "a \\"quote\\", a \\\\ and 😀";', "}" })
  vim.cmd("silent write")
  editor.wait("the board to change", function()
    return editor.text(board) ~= before
  end)
  editor.equal(vim.json.decode(editor.text(board)), vim.json.decode(boards.script(editor.text(script))))

  vim.fn.win_gotoid(vim.fn.bufwinid(board))
  vim.cmd.BglRun()
  editor.wait_for_output('a "quote", a \\ and 😀')
  vim.cmd("silent undo")
  editor.equal(editor.text(board), before)
  editor.wait("the script to follow the board", function()
    return editor.text(script) == long
  end)
end

tests["writing all buffers leaves the change in the board's file at once"] = function()
  local board = editor.open_board(boards.script("() => 'before'"))
  open_string("before")
  vim.cmd("silent %s/before/after/ | silent wall")
  assert(table.concat(vim.fn.readfile(vim.api.nvim_buf_get_name(board))):find("'after'"))
  editor.equal(vim.bo[board].modified, false)
end

tests["a finding shows in the script before it is saved"] = function()
  local board = editor.open_board(boards.script("() => 'fine'"))
  local script = open_string("fine")
  vim.api.nvim_buf_set_lines(script, 0, -1, true, { "() => {", "  return 1 +;", "}" })
  local finding = editor.wait("the finding", function()
    return editor.diagnostic(script, "script-syntax")
  end)
  editor.equal({ finding.lnum, editor.diagnostic(board, "script-syntax") }, { 1, nil })
end

tests["a failure opens the script at its line"] = function()
  editor.open_board(boards.script("() => {\n  const a = 1;\n  throw new Error('no tea');\n}"))
  vim.cmd.BglRun()
  vim.fn.win_gotoid(vim.fn.bufwinid(editor.wait_for_end("error")))
  editor.go_to("no tea")
  editor.press("<CR>")
  editor.wait("the script", function()
    return vim.b.bgl_string_of
  end)
  editor.equal(vim.api.nvim_get_current_line(), "  throw new Error('no tea');")
end

tests["a buffer still saves into its board after a restart"] = function()
  local board = editor.open_board(boards.script("() => 'before'"))
  local script = open_string("before")
  vim.cmd.BglRestart()
  editor.wait("the server to attach again", function()
    return #vim.lsp.get_clients({ bufnr = script }) == 1 and #vim.lsp.get_clients({ bufnr = board }) == 1
  end)
  vim.cmd("silent %s/before/after/ | silent write")
  editor.wait("the board to change", function()
    return editor.text(board):find("'after'")
  end)
end

tests["JSONata has its colours, and a modeline stays text"] = function()
  editor.open_board(boards.showing("jsonata", { expression = "$count(json)\n/* vim: set tabstop=3 : */" }))
  local query = open_string("count")
  editor.equal({ vim.fn.synIDattr(vim.fn.synID(1, 2, 1), "name"), vim.bo[query].tabstop }, { "jsonataFunction", 8 })
end

tests["code has its colours in the board, and completes in its buffer"] = function()
  local board = editor.open_board(boards.showing("runJavascript", { code = "(inputs) => inputs.xyz", guest = "Ada" }))
  editor.go_to("nputs")
  local token = editor.wait("the token", function()
    vim.cmd.redraw()
    return (vim.lsp.semantic_tokens.get_at_pos(board) or {})[1]
  end)
  editor.equal(token.type, "parameter")

  local script = open_string("xyz")
  local client = editor.wait("the server", function()
    return vim.lsp.get_clients({ bufnr = script })[1]
  end)
  local reply =
    client:request_sync("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding), 60000, script)
  editor.equal(vim.tbl_get(reply or {}, "result", "items", 1, "label"), "guest")
end

return tests
