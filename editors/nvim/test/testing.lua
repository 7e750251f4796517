-- Board tests: saving a run as one, and running them into the quickfix list.
local editor = require("editor")

local tests = {}

local board = [[
{
  "nodes": [
    { "id": "make", "type": "runJavascript", "configuration": { "code": "() => 'Hello'" } },
    { "id": "say", "type": "output" }
  ],
  "edges": [{ "from": "make", "out": "result", "to": "say", "in": "text" }]
}]]

local function quickfix()
  return vim.tbl_map(function(item)
    return ("%d %s"):format(item.lnum, vim.trim(item.text))
  end, vim.fn.getqflist())
end

tests["a saved run passes, fails into the quickfix list once the board changes, and is updated"] = function()
  local buf = editor.open_board(board)
  vim.cmd.BglRun()
  editor.wait_for_end("done")
  vim.cmd.BglSaveTest("greets")
  editor.wait_for_notice("1 passed, 0 failed")
  local test_file = vim.api.nvim_get_current_buf()
  editor.equal(vim.fs.basename(vim.api.nvim_buf_get_name(test_file)), "board.bgltest.json")

  vim.cmd.buffer(buf)
  vim.cmd("%s/Hello/Goodbye/")
  vim.cmd.BglTest()
  editor.wait_for_notice("0 passed, 1 failed")
  editor.equal(quickfix(), { "9 greets: The outputs differ:", '0 at /0/text: expected "Hello", got "Goodbye"' })

  vim.cmd.buffer(test_file)
  vim.cmd.BglTest({ "greets", bang = true })
  editor.wait_for_notice("1 passed, 0 failed, 1 updated")
  editor.equal(quickfix(), {})
  editor.wait("the new output", function()
    return editor.text(test_file):find("Goodbye")
  end)
end

tests["a test file is checked, and has a lens for each case"] = function()
  editor.write("board.bgl.json", board)
  local buf =
    editor.open("board.bgltest.json", '{"board": "board.bgl.json", "cases": [\n{"name": "a", "expect": {"visits": {"sya": 1}}}]}')
  editor.wait("the finding", function()
    return editor.diagnostic(buf, "test-node")
  end)
  editor.wait("the lens", function()
    return #vim.lsp.codelens.get(vim.fn.has("nvim-0.12") == 1 and { bufnr = buf } or buf --[[@as table]]) > 0
  end)
  vim.cmd.BglTest("all")
  editor.wait_for_notice("1 file with errors")
  editor.equal(quickfix(), { '2 the board has no node "sya"; did you mean "say"?' })
end

return tests
