-- A second Neovim in a terminal, with its real prompts, keys and screen.
local boards = require("boards")
local editor = require("editor")

local tests = {}

---@class test.Terminal
---@field buf integer
---@field job integer
local Terminal = {}
Terminal.__index = Terminal

---@param board string
---@return test.Terminal
function Terminal.open(board)
  local init = ("lua vim.opt.runtimepath:prepend(%q); vim.g.bglls_path = %q"):format(editor.plugin, editor.server)
  local path = editor.write("board.bgl.json", board)
  local job = vim.fn.jobstart({ vim.v.progpath, "--clean", "-n", "--cmd", init, path }, { term = true })
  return setmetatable({ buf = vim.api.nvim_get_current_buf(), job = job }, Terminal)
end

---@param keys string
function Terminal:type(keys)
  vim.fn.chansend(self.job, keys)
end

---@param text string
---@return string screen
function Terminal:see(text)
  local seen, screen = pcall(editor.wait, text, function()
    return editor.text(self.buf):find(text, 1, true) and editor.text(self.buf)
  end)
  assert(seen, ("%q is not on the screen:\n%s"):format(text, editor.text(self.buf)))
  return screen
end

tests["a lens runs, and a chat takes one line and then several"] = function()
  local terminal = Terminal.open(boards.chat)
  terminal:see("Invoke")
  terminal:type("3Ggrx")
  terminal:see("1: ")
  terminal:type("1\r")
  terminal:see("You (\\ adds lines):")
  terminal:type("hello\r")
  terminal:see("< Bot: I heard hello")
  terminal:see("waiting for You")
  terminal:see("You (\\ adds lines):")
  terminal:type("one\\\r")
  terminal:see("-- INSERT --")
  terminal:type("two\28\14\r")
  terminal:see("< Bot: I heard one")
  terminal:see("  two")
end

tests["results are drawn though the run also had a stall"] = function()
  local terminal = Terminal.open(boards.stalling)
  terminal:see("entry: default #1")
  terminal:type(":BglRun\r")
  terminal:see("entry: default #1 · 1× → a: 1")
end

tests["a typed secret is never shown or kept"] = function()
  local terminal = Terminal.open(boards.secret)
  terminal:see("Invoke")
  terminal:type(":lua vim.lsp.log.set_level('trace')\r:BglRun\r")
  terminal:see("2: Type it")
  terminal:type("2\r")
  terminal:see("TEA_KEY:")
  terminal:type(" oolong-1234 ")
  terminal:see("TEA_KEY: *************")
  terminal:type("\r")
  assert(not terminal:see("*** has 11 characters"):find("oolong"))
  terminal:type(":call setline(1, 'kept: ' .. count(execute(['history all', 'registers', 'messages']), 'oo' .. 'long'))\r")
  terminal:see("kept: 0")
  local log = table.concat(vim.fn.readfile(vim.lsp.log.get_filename()))
  assert(log:find("has 11 characters") and not log:find("oolong"), "the log lacks the run, or holds the secret")
end

tests["a password is neither shown nor pre-filled, and <Esc> there stops the run"] = function()
  local terminal = Terminal.open(boards.asking({ type = "string", title = "Pin", format = "password" }))
  terminal:see("Invoke")
  terminal:type(":BglRun\r")
  terminal:see("Pin:")
  terminal:type("hunter-two")
  terminal:see("Pin: **********")
  terminal:type("\r")
  terminal:see("> Pin: ***")
  terminal:see("Done, with")
  terminal:type(":BglRun\r")
  assert(not terminal:see("waiting for Pin"):find("hunter"))
  terminal:type("\27")
  terminal:see(": cancelled")
end

tests["a prompt that cannot open in the command-line window holds up no other"] = function()
  local terminal = Terminal.open(boards.asking({ type = "string", default = "two\nlines" }))
  terminal:see("Invoke")
  terminal:type(":BglRun\rq:")
  terminal:see("[Command Line]")
  local has_ended = "#require('bgl.runs').filter(function(run) return run.ended end) > 0"
  terminal:type((":lua if vim.wait(60000, function() return %s end) then print('over' .. '!') end\r"):format(has_ended))
  terminal:see("over!")
  terminal:type(":quit\r:BglRun\r")
  terminal:see("<CR> or :w send")
end

tests["a port is completed, in place of a half-typed one"] = function()
  local terminal = Terminal.open((boards.greeting:gsub('"out": "result"', '"out": "rexx"')))
  terminal:see("Invoke")
  terminal:type(":set completeopt=menuone,noinsert\r/xx\ri\24\15")
  terminal:see("result")
  terminal:type("\25")
  terminal:see('"out": "result", "to": "say"')
end

return tests
