-- The buffer that lists a run's visits, each as a fold that holds its values.
local text = require("bgl.text")
local window = require("bgl.window")

local M = {}

-- Neovim has only 20 levels of folds.
local deepest = 16

local namespace = vim.api.nvim_create_namespace("bgl.trace")

---@type any Neovim's types know only the standard methods
local trace_method = "bgl/trace"

---@class bgl.TraceLine
---@field text string
---@field fold string what 'foldexpr' gives
---@field visit? bgl.Visit
---@field group? string
---@field width? integer how many bytes are highlighted

---@type table<integer, bgl.TraceLine[]> by buffer
local lines_of = {}

---@param line integer
---@return string
function M.fold(line)
  local found = (lines_of[vim.api.nvim_get_current_buf()] or {})[line]
  return found and found.fold or "0"
end

---@param caller bgl.Visit
---@param visit bgl.Visit
---@return boolean
local function is_within(caller, visit)
  return #caller.path < #visit.path and vim.deep_equal(caller.path, vim.list_slice(visit.path, 1, #caller.path))
end

---@param lines bgl.TraceLine[]
---@param visit bgl.Visit
---@param level integer
local function add_visit(lines, visit, level)
  local indent = ("  "):rep(level - 1)
  local title = visit.nodeTitle and (" (%s)"):format(text.line(visit.nodeTitle)) or ""
  local name = ("%s%d %s%s"):format(indent, visit.number, text.line(visit.node or "", 100), title)
  local item = visit.item and (" · item %d"):format(visit.item) or ""
  local time = (visit.failed and "failed after " or "") .. (visit.time or "has not ended")
  table.insert(lines, {
    text = ("%s%s · %s · %s"):format(name, item, time, text.line(visit.preview)),
    fold = ">" .. level,
    visit = visit,
    group = visit.failed and "BglError" or "BglTitle",
    width = #name,
  })
  for _, section in ipairs(visit.sections or {}) do
    local label = section.name .. (section.abridged and " (abridged): " or ": ")
    for index, line in ipairs(text.lines(label .. section.json)) do
      local group = index == 1 and "BglNote" or nil
      table.insert(
        lines,
        { text = indent .. "  " .. line, fold = tostring(level), visit = visit, group = group, width = #indent + 1 + #label }
      )
    end
  end
end

---@param trace bgl.Trace
---@return bgl.TraceLine[]
local function lay_out(trace)
  local lines, callers = {}, {}
  local note = trace.note or (#trace.visits == 0 and "The run has made no visit.")
  if note then
    table.insert(lines, { text = note, fold = "0", group = "BglWarning", width = #note })
  end
  for _, visit in ipairs(trace.visits) do
    while #callers > 0 and not is_within(callers[#callers], visit) do
      table.remove(callers)
    end
    table.insert(callers, visit)
    add_visit(lines, visit, math.min(#callers, deepest))
  end
  return lines
end

---@param buf integer
---@param lines bgl.TraceLine[]
local function fill(buf, lines)
  lines_of[buf] = lines
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  local texts = vim.tbl_map(function(line)
    return line.text
  end, lines)
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, texts)
  vim.bo[buf].modifiable = false
  for row, line in ipairs(lines) do
    if line.group then
      vim.api.nvim_buf_set_extmark(buf, namespace, row - 1, 0, { end_col = line.width, hl_group = line.group })
    end
  end
end

---@param run bgl.Run
---@param buf integer
local function map_keys(run, buf)
  ---@param action fun(visit: bgl.Visit)
  local function map(key, desc, action)
    vim.keymap.set("n", key, function()
      local visit = lines_of[buf][vim.fn.line(".")].visit
      if visit then
        action(visit)
      end
    end, { buffer = buf, nowait = true, desc = desc })
  end
  map("<CR>", "Go to the node", function(visit)
    if visit.location then
      window.reveal(visit.location, run.client.offset_encoding)
    end
  end)
  map("o", "Open all the values of the visit", function(visit)
    window.enter_file_window()
    run:execute({ title = "Open", command = "bgl.openVisit", arguments = { { run = run.started.run, visit = visit.number } } })
  end)
  map("r", "Run the node again", function(visit)
    if visit.again then
      run:execute(visit.again)
    else
      text.notify("this node cannot run by itself")
    end
  end)
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, nowait = true, desc = "Close the split" })
end

---@param run bgl.Run
---@param trace bgl.Trace
local function show(run, trace)
  local buf = window.scratch("trace")
  vim.bo[buf].undolevels, vim.bo[buf].bufhidden = -1, "wipe"
  fill(buf, lay_out(trace))
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buf,
    callback = function()
      lines_of[buf] = nil
    end,
  })
  vim.b[buf].bgl_title = "Trace of " .. run:describe()
  local win = window.showing("bgltrace") or window.split(buf, true)
  vim.api.nvim_win_set_buf(win, buf)
  vim.api.nvim_set_current_win(win)
  window.configure(win, "za values  <CR> go to node  o open  r run node again  q close")
  local options = vim.wo[win][0]
  options.foldexpr, options.foldtext = "v:lua.require'bgl.trace'.fold(v:lnum)", ""
  options.foldmethod, options.foldlevel, options.foldenable = "expr", 0, true
  vim.opt_local.fillchars:append({ fold = " " })
  map_keys(run, buf)
  vim.bo[buf].filetype = "bgltrace"
end

---Shows the visits that a run has made so far.
---@param run bgl.Run
function M.open(run)
  if run:has_server() then
    run.client:request(trace_method, { run = run.started.run }, function(problem, trace)
      if problem then
        return text.notify(problem.message)
      end
      show(run, trace)
    end)
  end
end

return M
