-- Drives the Neovim that runs the tests, with vim.ui answered by the test.
local M = {}

M.plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2))))
M.server = assert(vim.env.BGLLS, "set BGLLS to the server's path")

local patience = 60000

---@class test.Prompt
---@field prompt string
---@field default? string
---@field labels? string[]
---@field answer fun(text: string?) what is typed, or the start of the label that is picked

---@type test.Prompt[]
local prompts = {}

---@type string[]
M.notices = {}

M.folder = ""

function M.equal(got, want)
  assert(vim.deep_equal(got, want), ("got %s\nwant %s"):format(vim.inspect(got), vim.inspect(want)))
end

---@param what string
---@param condition fun(): any
---@return any result what the condition gave
function M.wait(what, condition)
  local result
  vim.wait(patience, function()
    result = condition()
    return result and true or false
  end, 10)
  return result or error("timed out waiting for " .. what, 2)
end

local function stub_ui()
  ---@diagnostic disable: duplicate-set-field
  vim.notify = function(message)
    table.insert(M.notices, message)
  end
  vim.ui.input = function(options, confirm)
    table.insert(prompts, { prompt = options.prompt, default = options.default, answer = confirm })
  end
  vim.ui.select = function(items, options, choose)
    local labels = vim.tbl_map(options.format_item or tostring, items)
    local function answer(start)
      for index, label in ipairs(labels) do
        if vim.startswith(label, start) then
          return choose(items[index], index)
        end
      end
      error(("%q is not among %s"):format(start, vim.inspect(labels)))
    end
    table.insert(prompts, { prompt = options.prompt, labels = labels, answer = answer })
  end
  ---@diagnostic enable: duplicate-set-field
end

---Gives the next test an empty project, no buffers and no server.
function M.reset()
  for _, client in ipairs(vim.lsp.get_clients()) do
    client:stop()
  end
  M.wait("the servers to end", function()
    return #vim.lsp.get_clients() == 0
  end)
  vim.cmd("silent %bwipeout!")
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    vim.api.nvim_buf_delete(buf, { force = true })
  end
  stub_ui()
  prompts, M.notices, vim.v.errmsg = {}, {}, ""
  vim.g.bglls_path = M.server
  M.folder = vim.fn.tempname() .. " é"
  vim.fn.mkdir(M.folder .. "/.git", "p")
end

---@param name string
---@param text string
---@return string path
function M.write(name, text)
  local path = vim.fs.joinpath(M.folder, name)
  vim.fn.writefile(vim.split(text, "\n"), path)
  return path
end

---@param name string
---@param text string
---@return integer buf
function M.open(name, text)
  vim.cmd.edit(vim.fn.fnameescape(M.write(name, text)))
  return vim.api.nvim_get_current_buf()
end

---Opens a board and waits until the server has it.
---@param text string
---@param name? string
---@return integer buf
function M.open_board(text, name)
  local buf = M.open(name or "board.bgl.json", text)
  M.wait("the server to attach", function()
    return vim.b[buf].bgl_board
  end)
  return buf
end

---@param buf integer
---@return string
function M.text(buf)
  return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
end

---Puts the cursor on the first occurrence of a text.
---@param text string
function M.go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, text .. " is not in the buffer")
end

---@param keys string
function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

---@return test.Prompt
function M.prompt()
  return M.wait("a prompt", function()
    return table.remove(prompts, 1)
  end)
end

---@return integer? buf the buffer in the output split
function M.output()
  return vim.iter(vim.fn.tabpagebuflist()):find(function(buf)
    return vim.bo[buf].filetype == "bglrun"
  end)
end

---@param text string
---@return integer buf
function M.wait_for_output(text)
  return M.wait(text .. " in the output", function()
    local buf = M.output()
    return buf and M.text(buf):find(text, 1, true) and buf
  end)
end

---@param reason string
---@return integer buf
function M.wait_for_end(reason)
  return M.wait("the run to end as " .. reason, function()
    local buf = M.output()
    return buf and vim.endswith(vim.b[buf].bgl_title, ": " .. reason) and buf
  end)
end

---@param text string
function M.wait_for_notice(text)
  M.wait("the notice " .. text, function()
    return table.concat(M.notices, "\n"):find(text, 1, true)
  end)
end

---@param buf integer
---@param code string
---@return vim.Diagnostic?
function M.diagnostic(buf, code)
  return vim.iter(vim.diagnostic.get(buf)):find(function(diagnostic)
    return diagnostic.code == code
  end)
end

---@param buf integer
---@param titles string[] those of the lenses that start a run
function M.wait_for_lenses(buf, titles)
  M.wait("the lenses " .. table.concat(titles, ", "), function()
    local lenses = vim.lsp.codelens.get(vim.fn.has("nvim-0.12") == 1 and { bufnr = buf } or buf --[[@as table]])
    local shown = {}
    for _, item in ipairs(lenses) do
      local command = assert((item.lens or item).command)
      if command.command == "bgl.run" or command.command == "bgl.invoke" then
        table.insert(shown, command.title)
      end
    end
    table.sort(shown)
    return vim.deep_equal(shown, titles)
  end)
end

---@return string what a failed test left behind
function M.describe()
  local output = M.output()
  return vim.inspect({
    notices = M.notices,
    prompts = prompts,
    error = vim.v.errmsg,
    output = output and M.text(output):sub(-2000),
  })
end

return M
