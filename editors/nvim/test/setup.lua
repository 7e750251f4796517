-- Finding the server, leaving other files alone, the health check and the help page.
local boards = require("boards")
local editor = require("editor")

local tests = {}

---@return string
local function health()
  vim.cmd("silent checkhealth bgl")
  return editor.wait("the report", function()
    return editor.text(0):find("logged in") and editor.text(0)
  end)
end

tests["the server is found on PATH"] = function()
  local path = vim.env.PATH
  assert(vim.uv.fs_symlink(editor.server, editor.folder .. "/bglls"))
  vim.g.bglls_path, vim.env.PATH = nil, editor.folder
  editor.open_board(boards.greeting)
  vim.env.PATH = path
  editor.equal(vim.lsp.get_clients()[1].config.cmd, { editor.folder .. "/bglls" })
end

tests["a server in the working folder is taken only if its path is given"] = function()
  local path, folder = vim.env.PATH, vim.fn.chdir(editor.folder)
  assert(vim.uv.fs_symlink(editor.server, "bglls"))
  -- This is how Windows searches.
  vim.g.bglls_path, vim.env.PATH = nil, ".:"
  local unasked = require("bgl.server").find()
  vim.g.bglls_path = "./bglls"
  local given = require("bgl.server").find()
  vim.env.PATH = path
  vim.fn.chdir(folder)
  editor.equal({ unasked, given }, { nil, editor.folder .. "/bglls" })
end

tests["without a server a board opens quietly, and commands say why"] = function()
  vim.g.bglls_path = editor.folder .. "/absent"
  editor.open("board.bgl.json", boards.greeting)
  editor.equal(editor.notices, {})
  vim.cmd.BglRun()
  editor.wait_for_notice("is not a program")
  assert(health():find("ERROR vim.g.bglls_path"))
end

tests["other JSON is left alone"] = function()
  editor.open("package.json", '{ "name": "tea" }')
  editor.equal(vim.lsp.get_clients({ _uninitialized = true }), {})

  local graph = editor.open("graph.json", '{ "nodes": [1], "edges": [2] }')
  editor.wait("the server's verdict", function()
    return vim.b[graph].bgl_board == false
  end)
  editor.equal(vim.lsp.get_clients({ bufnr = graph }), {})
  editor.equal({ vim.bo.formatexpr, vim.fn.maparg("K", "n"), editor.notices }, { "", "", {} })
  vim.cmd.BglRun()
  editor.wait_for_notice("not a board")
end

tests["plain JSON is attached once it is written as a board"] = function()
  local buf = editor.open("plain.json", "{}")
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(boards.greeting, "\n"))
  vim.cmd("silent write")
  editor.wait_for_lenses(buf, { "Invoke", "Run" })
end

tests["a command right after opening waits for the server"] = function()
  editor.open("plain.json", boards.labels)
  vim.cmd.BglRun()
  editor.wait_for_output("Good morning")
end

tests["the user's own callbacks run"] = function()
  local called = {}
  vim.lsp.config("bglls", {
    on_init = function()
      called.init = true
    end,
    on_attach = function()
      called.attach = true
    end,
  })
  editor.open_board(boards.greeting, "plain.json")
  vim.lsp.config.bglls = {}
  editor.equal(called, { init = true, attach = true })
end

tests["checkhealth reports the server"] = function()
  editor.open_board(boards.greeting)
  local report = health()
  assert(report:find("OK bglls") and report:find("OK A server is running"), report)
  assert(not report:find("ERROR") and not report:find("WARNING"), report)
end

tests["the help tags build, are current and cover every command"] = function()
  assert(vim.uv.fs_copyfile(editor.plugin .. "/doc/bgl.txt", editor.folder .. "/bgl.txt"))
  vim.cmd.helptags(vim.fn.fnameescape(editor.folder))
  editor.equal(vim.fn.readfile(editor.plugin .. "/doc/tags"), vim.fn.readfile(editor.folder .. "/tags"))
  for _, command in ipairs(vim.fn.getcompletion("Bgl", "command")) do
    editor.equal(vim.fn.getcompletion(":" .. command, "help")[1], ":" .. command)
  end
end

return tests
