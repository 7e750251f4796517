-- Prompts that wait for their answer. They are called from the coroutine in which Neovim handles a server's request.
local text = require("bgl.text")
local window = require("bgl.window")

---Each prompt gives nil if the user cancels or the run ends.
---@class bgl.Dialog
---@field run bgl.Run
local Dialog = {}
Dialog.__index = Dialog

---The requests in the order of their turns, since there is one command line.
---@type thread[]
local queue = {}

---@param thread thread
---@param value any
local function resume(thread, value)
  vim.schedule(function()
    assert(coroutine.resume(thread, value))
  end)
end

---Runs a dialog once the earlier ones are over.
---@generic T
---@param run bgl.Run
---@param ask fun(dialog: bgl.Dialog): T?
---@return T?
function Dialog.run_in_turn(run, ask)
  table.insert(queue, (coroutine.running()))
  if #queue > 1 then
    coroutine.yield()
  end
  -- A dialog that fails must still give up its turn.
  local ok, answer = pcall(ask, setmetatable({ run = run }, Dialog))
  if not run.ended then
    run:set_state("running")
  end
  -- An answered prompt would stay on the command line, as if it still waited.
  vim.cmd("redraw | echo ''")
  table.remove(queue, 1)
  if queue[1] then
    resume(queue[1], nil)
  end
  if not ok then
    run:add_message(tostring(answer), "BglError")
    return nil
  end
  return answer
end

---Leaves Neovim's own prompt. That of another plug-in cannot be closed, and its answer is ignored.
local function leave_command_line()
  if vim.fn.getcmdtype() == "@" or vim.fn.getcmdtype() == "-" then
    vim.api.nvim_input("<Esc>")
  end
end

---@private
---@param open fun(answer: fun(value: any))
---@param close fun() undoes `open` if the run ends first
---@return any
function Dialog:await(open, close)
  local run, thread, answered = self.run, coroutine.running(), false
  if run.ended then
    return nil
  end
  local function answer(value)
    if not answered then
      answered, run.close_prompt = true, nil
      resume(thread, value)
    end
  end
  run.close_prompt = function()
    answer(nil)
    close()
  end
  vim.schedule(function()
    if answered then
      return
    end
    local opened, problem = pcall(function()
      run.output:show()
      vim.cmd.redraw()
      open(answer)
    end)
    if not opened then
      answer(nil)
      if not tostring(problem):find("Keyboard interrupt", 1, true) then
        run:add_message(tostring(problem), "BglError")
      end
    end
  end)
  return coroutine.yield()
end

---Says above the output what the run waits for.
---@param what string
function Dialog:announce(what)
  if not self.run.ended then
    self.run:set_state("waiting for " .. what)
  end
end

---@param prompt string
---@param default string it must hold no control character: the command line would obey it as a key
---@return string?
function Dialog:input(prompt, default)
  return self:await(function(answer)
    vim.ui.input({ prompt = text.line(prompt), default = default }, answer)
  end, leave_command_line)
end

---Reads a line without echo or history, which vim.ui cannot do.
---@param prompt string
---@return string?
function Dialog:secret(prompt)
  return self:await(function(answer)
    -- It takes the options of input() too, which tell <Esc> from an empty line.
    local typed = vim.fn.inputsecret({ prompt = text.line(prompt), cancelreturn = vim.NIL } --[[@as any]])
    answer(typed ~= vim.NIL and typed or nil)
  end, leave_command_line)
end

---@param prompt string
---@param options [string, any][] each a label and its value
---@return any
function Dialog:select(prompt, options)
  local labels = vim.tbl_map(function(option)
    return text.line(option[1], 200)
  end, options)
  local index = self:await(function(answer)
    vim.ui.select(labels, { prompt = text.line(prompt), kind = "bgl" }, function(_, chosen)
      answer(chosen)
    end)
  end, leave_command_line)
  return index and options[index][2]
end

---Takes several lines in a split: writing it answers, and closing it cancels.
---@param title string
---@param default string
---@param filetype string
---@param typing boolean the user was typing, and goes on at the end
---@return string?
function Dialog:edit(title, default, filetype, typing)
  local buf, origin
  local function close()
    if buf and vim.api.nvim_buf_is_valid(buf) then
      local was_current = vim.api.nvim_get_current_buf() == buf
      vim.api.nvim_buf_delete(buf, { force = true })
      if was_current and vim.api.nvim_win_is_valid(origin) then
        vim.cmd.stopinsert()
        vim.api.nvim_set_current_win(origin)
      end
    end
  end
  local typed = self:await(function(answer)
    buf, origin = window.scratch("input"), vim.api.nvim_get_current_win()
    vim.api.nvim_buf_set_lines(buf, 0, -1, true, vim.split(default, "\n", { plain = true }))
    vim.bo[buf].buftype, vim.bo[buf].bufhidden, vim.bo[buf].modified = "acwrite", "wipe", false
    vim.b[buf].bgl_title = text.line(title)
    window.configure(window.split(buf, true), "<CR> or :w send  :q! cancel")
    vim.bo[buf].filetype = filetype
    local function send()
      vim.bo[buf].modified = false
      answer(table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n"))
    end
    vim.keymap.set("n", "<CR>", send, { buffer = buf, desc = "Send the answer" })
    vim.api.nvim_create_autocmd("BufWriteCmd", { buffer = buf, callback = send })
    vim.api.nvim_create_autocmd("BufWipeout", {
      buffer = buf,
      callback = function()
        answer(nil)
      end,
    })
    if typing then
      vim.api.nvim_win_set_cursor(0, { vim.api.nvim_buf_line_count(buf), 0 })
      vim.cmd.startinsert({ bang = true })
    end
  end, close)
  close()
  return typed
end

return Dialog
