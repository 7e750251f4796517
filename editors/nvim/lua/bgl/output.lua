-- The buffer that a run writes to, and the split that shows it.
local window = require("bgl.window")

local max_lines, max_bytes = 10000, 16 * 1024 * 1024

local namespace = vim.api.nvim_create_namespace("bgl.output")

---Some lines that belong together.
---@class bgl.Entry
---@field lines string[]
---@field group string the highlight of the first line
---@field width? integer how many bytes of that line are highlighted; without it, all the lines are
---@field note? string shown after the first line
---@field open? fun() what <CR> does
---@field extra_bytes? integer the bytes that `open` keeps alive

---@class bgl.Output
---@field buf integer
---@field private entries table<integer, { height: integer, bytes: integer, open?: fun() }>
---@field private first integer
---@field private last integer
---@field private height integer
---@field private bytes integer
---@field private is_growing? boolean the next append replaces the last entry
local Output = {}
Output.__index = Output

---@param title string
---@return bgl.Output
function Output.new(title)
  local buf = window.scratch("run")
  vim.bo[buf].undolevels = -1
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, { title })
  vim.api.nvim_buf_set_extmark(buf, namespace, 0, 0, { end_col = #title, hl_group = "BglTitle" })
  vim.bo[buf].modifiable = false
  return setmetatable({ buf = buf, entries = {}, first = 1, last = 0, height = 0, bytes = 0 }, Output)
end

---The user may delete the buffer at any time.
---@return boolean
function Output:exists()
  return vim.api.nvim_buf_is_loaded(self.buf)
end

---Shows the buffer in this tab page's output split, without moving the cursor there.
function Output:show()
  if not self:exists() or vim.fn.bufwinid(self.buf) ~= -1 or vim.fn.getcmdwintype() ~= "" then
    return
  end
  local win = window.showing("bglrun") or window.split(self.buf, false)
  vim.api.nvim_win_set_buf(win, self.buf)
  window.configure(win, "<CR> go to node  t trace  r again  c go on  s stop  q close")
  vim.api.nvim_win_set_cursor(win, { self.height + 1, 0 })
end

---@param title string
function Output:set_title(title)
  if self:exists() then
    vim.b[self.buf].bgl_title = title
    vim.api.nvim__redraw({ buf = self.buf, winbar = true })
  end
end

---@private
---@param entry bgl.Entry
function Output:write(entry)
  local row, height, bytes = self.height + 1, #entry.lines, entry.extra_bytes or 0
  vim.api.nvim_buf_set_lines(self.buf, row, row, true, entry.lines)
  vim.api.nvim_buf_set_extmark(self.buf, namespace, row, 0, {
    hl_group = entry.group,
    end_row = entry.width and row or row + height - 1,
    end_col = entry.width or #entry.lines[height],
    virt_text = entry.note and { { " " .. entry.note, "BglNote" } },
    virt_text_pos = "eol_right_align",
  })
  for _, line in ipairs(entry.lines) do
    bytes = bytes + #line
  end
  self.last, self.height, self.bytes = self.last + 1, self.height + height, self.bytes + bytes
  self.entries[self.last] = { height = height, bytes = bytes, open = entry.open }
end

---@private
function Output:trim()
  local before = self.height
  while self.first < self.last and (self.height > max_lines or self.bytes > max_bytes) do
    local oldest = self.entries[self.first]
    self.entries[self.first] = nil
    self.first, self.height, self.bytes = self.first + 1, self.height - oldest.height, self.bytes - oldest.bytes
  end
  if self.height < before then
    local stop = 1 + before - self.height
    vim.api.nvim_buf_clear_namespace(self.buf, namespace, 1, stop)
    vim.api.nvim_buf_set_lines(self.buf, 1, stop, true, {})
    local title = vim.api.nvim_buf_get_lines(self.buf, 0, 1, true)[1]
    vim.api.nvim_buf_set_extmark(self.buf, namespace, 0, 0, {
      id = 1, -- the title's mark
      end_col = #title,
      hl_group = "BglTitle",
      virt_text = { { " earlier lines were dropped", "BglWarning" } },
    })
  end
end

---@private
function Output:remove_last()
  local entry = self.entries[self.last]
  local from, to = self.height + 1 - entry.height, self.height + 1
  vim.api.nvim_buf_clear_namespace(self.buf, namespace, from, to)
  vim.api.nvim_buf_set_lines(self.buf, from, to, true, {})
  self.entries[self.last] = nil
  self.last, self.height, self.bytes = self.last - 1, self.height - entry.height, self.bytes - entry.bytes
end

---Adds entries and drops the oldest beyond the limits. A window whose cursor is on the last line follows.
---@param entries bgl.Entry[]
---@param growing? bgl.Entry goes last, and only until the next call
function Output:append(entries, growing)
  if #entries == 0 and not growing and not self.is_growing or not self:exists() then
    return
  end
  local following = vim.tbl_filter(function(win)
    return vim.api.nvim_win_get_cursor(win)[1] == self.height + 1
  end, vim.fn.win_findbuf(self.buf))
  vim.bo[self.buf].modifiable = true
  if self.is_growing then
    self:remove_last()
  end
  for _, entry in ipairs(entries) do
    self:write(entry)
  end
  self.is_growing = growing ~= nil
  if growing then
    self:write(growing)
  end
  self:trim()
  vim.bo[self.buf].modifiable = false
  for _, win in ipairs(following) do
    vim.api.nvim_win_call(win, function()
      vim.fn.winrestview({ lnum = self.height + 1, col = 0 })
      vim.cmd("normal! zb")
    end)
  end
end

---Follows the entry on a line, counted from 1.
---@param line integer
function Output:open(line)
  local bottom = 1
  for index = self.first, self.last do
    local entry = self.entries[index]
    if bottom < line and line <= bottom + entry.height then
      return entry.open and entry.open()
    end
    bottom = bottom + entry.height
  end
end

return Output
