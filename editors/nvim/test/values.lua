-- The values of a run: its trace, hovers, and the explanations of stalls and failures.
local editor = require("editor")

local tests = {}

-- "tax" adds where it should multiply.
local invoice = [[
{
  "nodes": [
    { "id": "order", "type": "runJavascript",
      "configuration": { "code": "() => ({ customer: 'Alexandra Hamilton-Smith', address: '12 Long Lane, Leeds', net: 200 })" } },
    { "id": "tax", "type": "runJavascript", "configuration": { "code": "({ order }) => ({ ...order, gross: order.net + 1.2 })" } },
    { "id": "bill", "type": "runJavascript", "configuration": { "code": "({ order }) => 'Due: ' + order.gross" } },
    { "id": "say", "type": "output" }
  ],
  "edges": [
    { "from": "order", "out": "result", "to": "tax", "in": "order" },
    { "from": "tax", "out": "result", "to": "bill", "in": "order" },
    { "from": "bill", "out": "result", "to": "say", "in": "text" }
  ]
}]]

local mapping = [[
{
  "nodes": [
    { "id": "each", "type": "map", "configuration": { "board": "#one", "list": [1, 2] } },
    { "id": "say", "type": "output" }
  ],
  "edges": [{ "from": "each", "out": "list", "to": "say", "in": "list" }],
  "graphs": { "one": {
    "nodes": [
      { "id": "take", "type": "input" },
      { "id": "half", "type": "runJavascript", "configuration": { "code": "({ item }) => item / 2" } },
      { "id": "give", "type": "output" }
    ],
    "edges": [{ "from": "take", "out": "item", "to": "half", "in": "item" }, { "from": "half", "out": "result", "to": "give", "in": "n" }]
  } }
}]]

local function run_and_trace(board)
  local buf = editor.open_board(board)
  vim.cmd.BglRun()
  editor.wait_for_end("done")
  vim.cmd.BglTrace()
  editor.wait("the trace", function()
    return vim.bo.filetype == "bgltrace"
  end)
  return buf
end

---@return string[] lines those that no fold hides, up to their first dot
local function visible()
  local lines = {}
  for line = 1, vim.fn.line("$") do
    if vim.fn.foldclosed(line) == -1 or vim.fn.foldclosed(line) == line then
      table.insert(lines, (vim.fn.getline(line):gsub(" · [%d.]+ m?s.*", "")))
    end
  end
  return lines
end

tests["the trace shows the wrong value, and the mended node runs alone"] = function()
  local board = run_and_trace(invoice)
  editor.equal(visible(), { "1 order", "2 tax", "3 bill", "4 say" })
  editor.press("jza")
  local shown = table.concat(visible(), "\n")
  assert(shown:find('inputs: .*"net": 200\n.*results: .*"gross": 201.2\n'), shown)

  local trace = vim.api.nvim_get_current_win()
  editor.press("<CR>")
  editor.equal(vim.api.nvim_get_current_buf(), board)
  vim.cmd("silent s/net + 1.2/net * 1.2/")
  vim.api.nvim_set_current_win(trace)
  editor.press("r")
  editor.wait_for_output('"gross": 240')

  editor.press("o")
  editor.wait("the values as a document", function()
    return vim.bo.filetype == "json" and editor.text(0):find('"milliseconds"')
  end)
end

tests["K on a wire shows what went through it"] = function()
  run_and_trace(invoice)
  editor.press("q")
  vim.fn.win_gotoid(vim.fn.win_getid(1))
  editor.go_to('"from": "tax"')
  editor.press("K")
  editor.wait("the hover", function()
    local win = vim.b.lsp_floating_preview
    return win and editor.text(vim.api.nvim_win_get_buf(win)):find('on this wire.*"gross": 201.2')
  end)
end

tests["a map's visits fold inside it, each with its item"] = function()
  run_and_trace(mapping)
  editor.equal(visible(), { "1 each", "8 say" })
  editor.press("za")
  assert(vim.list_contains(visible(), "  6 half · item 1"), vim.inspect(visible()))
end

tests["each node of a stall's explanation is a link"] = function()
  local board = editor.open_board((invoice:gsub('"out": "result", "to": "bill"', '"out": "total", "to": "bill"')))
  vim.cmd.BglRun()
  editor.wait_for_output('"bill" (board.bgl.json:6) waited for "order" from "tax" (board.bgl.json:5), which gave only "result"')
  for id, line in pairs({ bill = 6, tax = 5 }) do
    vim.cmd.BglOutput()
    editor.go_to(('"%s" ('):format(id))
    editor.press("<CR>")
    editor.equal({ vim.api.nvim_get_current_buf(), vim.fn.line(".") }, { board, line })
  end
end

tests["a failure is told from the calling node down"] = function()
  editor.open_board((mapping:gsub("item / 2", "item.a.b")))
  vim.cmd.BglRun()
  editor.wait_for_output('· "each" (board.bgl.json:3) called:\n·   "half" (board.bgl.json:10), for item 0, failed.')
end

tests["a failure in another file leads to the author's node first"] = function()
  editor.write("called.bgl.json", (invoice:gsub("order.net", "order.a.b")))
  local board = editor.open_board(
    '{ "edges": [], "nodes": [\n{ "id": "mine", "type": "invoke", "configuration": { "$board": "called.bgl.json" } }] }'
  )
  vim.cmd.BglRun()
  editor.wait_for_end("error")
  vim.cmd.BglOutput()
  editor.go_to('failed at node "mine"')
  editor.press("<CR>")
  editor.equal({ vim.api.nvim_get_current_buf(), vim.fn.line(".") }, { board, 2 })
  vim.cmd.BglOutput()
  editor.go_to('"tax" (called.bgl.json:5) failed.')
  editor.press("<CR>")
  editor.wait("the script", function()
    return vim.startswith(vim.api.nvim_get_current_line(), "({ order })")
  end)
end

return tests
