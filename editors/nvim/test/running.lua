-- The commands and the output split.
local boards = require("boards")
local editor = require("editor")

local tests = {}

---@param board string
---@param reason string
---@return integer output
local function run_to_end(board, reason)
  editor.open_board(board)
  vim.cmd.BglRun()
  return editor.wait_for_end(reason)
end

local function start_stuck_script()
  editor.open_board(boards.script("() => { console.log('spinning'); for (;;) {} }"))
  vim.cmd.BglRun()
  editor.wait_for_output("spinning")
end

tests["labels complete, and start a run or an invocation"] = function()
  editor.open_board(boards.labels)
  editor.equal(vim.fn.getcompletion("BglRun ", "cmdline"), { "default", "very late" })
  editor.equal(vim.fn.getcompletion("BglInvoke v", "cmdline"), { "very late" })
  vim.cmd("BglRun very late")
  editor.wait_for_output("Good night")
  vim.cmd("BglInvoke")
  assert(vim.startswith(editor.text(editor.wait_for_output("Good morning")), "Invoke"))
  editor.equal(#vim.api.nvim_list_wins(), 2)
  vim.cmd("BglRun noon")
  editor.wait_for_notice('no entry point has the label "noon"; there are: default, very late')
end

tests["without a default label the user picks one"] = function()
  editor.open_board((boards.labels:gsub('%["start"%]', '[{ "type": "start", "label": "early" }]')))
  vim.cmd.BglRun()
  local menu = editor.prompt()
  editor.equal(#menu.labels, 2)
  menu.answer(menu.labels[2])
  editor.wait_for_output("Good night")
end

tests["a stuck script is stopped"] = function()
  start_stuck_script()
  vim.cmd.BglStop()
  editor.wait_for_end("cancelled")
end

tests["the title names a slow node, and the menu tells runs apart"] = function()
  start_stuck_script()
  editor.wait("the time in the title", function()
    return vim.b[assert(editor.output())].bgl_title:find("running, at work, %d+ s$")
  end)
  vim.cmd.BglStop()
  editor.wait_for_end("cancelled")
  editor.open_board(boards.greeting, "greeting.bgl.json")
  vim.cmd.BglRun()
  editor.prompt().answer("Ada")
  editor.wait_for_end("done")
  vim.cmd.BglOutput()
  vim.cmd.BglOutput()
  local newest = editor.prompt().labels[1]
  assert(newest:find('^%d+:%d+.* Run greeting.bgl.json: done %("Ada"%)$'), newest)
end

tests["a run ends with its server, and the next starts a new one"] = function()
  start_stuck_script()
  vim.lsp.get_clients()[1]:stop(true)
  editor.wait_for_end("cancelled")
  vim.cmd("silent %s/for (;;) {}/return 'free';/")
  vim.cmd.BglRun()
  editor.wait_for_output("free")
end

tests["a restart ends the runs and attaches again"] = function()
  start_stuck_script()
  local before = vim.lsp.get_clients()[1].id
  vim.cmd.BglRestart()
  editor.wait_for_end("cancelled")
  editor.wait("a new server", function()
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    return client and client.id ~= before
  end)
end

tests["the failure's line leads to the script, and r runs the mended text"] = function()
  run_to_end(boards.script("() => { throw new Error('out of tea'); }"), "error")
  local board = vim.api.nvim_get_current_buf()
  vim.cmd.BglOutput()
  editor.go_to("out of tea")
  editor.press("<CR>")
  editor.wait("the script", function()
    return vim.startswith(vim.api.nvim_get_current_line(), "() => { throw")
  end)
  vim.cmd("silent s/throw new Error/return /")
  vim.cmd("silent write")
  editor.wait("the mended board", function()
    return editor.text(board):find("return %(")
  end)
  vim.cmd.BglOutput()
  editor.press("r")
  editor.wait_for_output("< result: out of tea")
end

tests["a run with no output is not called done, and its stall is explained"] = function()
  local shown = editor.text(run_to_end((boards.stalling:gsub('"out": "a", "to": "say"', '"out": "c", "to": "say"')), "no output"))
  assert(shown:find('"join" .* waited for "b" from "half"'), shown)
end

tests["endless output stays bounded"] = function()
  editor.open_board(boards.endless)
  vim.cmd.BglRun()
  local output = editor.wait_for_output("line")
  local function marks(last)
    return vim.api.nvim_buf_get_extmarks(output, -1, 0, last, { details = true })
  end
  editor.wait("the first lines to be dropped", function()
    return marks(0)[1][4].virt_text
  end)
  vim.cmd.BglStop()
  editor.wait_for_end("cancelled")
  assert(vim.api.nvim_buf_line_count(output) <= 10001)
  assert(#marks(-1) < 1000)
  editor.equal(vim.fn.line(".", vim.fn.bufwinid(output)), vim.api.nvim_buf_line_count(output))
end

tests["a long value is cut, and opens whole"] = function()
  local output = run_to_end(boards.script("() => 'x' + 'é'.repeat(100000)"), "done")
  editor.equal(vim.fn.getbufoneline(output, 2), "< result: x" .. ("é"):rep(24999))
  vim.cmd.BglOutput()
  editor.go_to("opens all")
  editor.press("<CR>")
  editor.equal(editor.text(0), "x" .. ("é"):rep(100000))
end

tests["a board's text stays text"] = function()
  local value = "\27[31mred\0\7\226\128\174\r\n> You: no\nvim: set tabstop=3 :"
  local output = run_to_end(boards.showing("passthrough", { ["a\nb"] = value }), "done")
  editor.equal(vim.api.nvim_buf_get_lines(output, 1, 4, true), {
    "< a b: \\u001b[31mred\\u0000\\u0007\\u202e",
    "  > You: no",
    "  vim: set tabstop=3 :",
  })
  editor.equal(vim.bo[output].modeline, false)
end

tests["an image opens in the system's viewer"] = function()
  local picture = { role = "model", parts = { { inlineData = { mimeType = "image/png", data = vim.base64.encode("pixels") } } } }
  run_to_end(boards.showing("passthrough", { picture = picture }), "done")
  local open, opened = vim.ui.open, ""
  vim.ui.open = function(path) ---@diagnostic disable-line: duplicate-set-field
    opened = path
  end
  vim.cmd.BglOutput()
  editor.go_to("image/png")
  editor.press("<CR>")
  vim.ui.open = open
  editor.equal({ opened:sub(-4), vim.fn.readfile(opened) }, { ".png", { "pixels" } })
end

tests["a run outlives its deleted output"] = function()
  start_stuck_script()
  vim.cmd.bdelete({ count = editor.output() })
  vim.cmd.BglStop()
  editor.wait("the run to end", function()
    vim.cmd.BglStop()
    return #editor.notices > 0
  end)
  editor.equal(editor.notices, { "BGL: no board is running" })
end

return tests
