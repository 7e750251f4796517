-- The plug-in's own buffers and windows.
local M = {}

local created = 0

---Makes a buffer for a board's text, in which a modeline is only text.
---@param kind string
---@return integer
function M.scratch(kind)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.bo[buf].modeline = false
  created = created + 1
  vim.api.nvim_buf_set_name(buf, ("bgl://%s/%d"):format(kind, created))
  return buf
end

---Opens a split at the bottom of the screen.
---@param buf integer
---@param enter boolean
---@return integer
function M.split(buf, enter)
  local height = math.max(5, math.floor(vim.o.lines / 3))
  local above = vim.fn.win_getid(vim.fn.winnr("999j"))
  local view = vim.api.nvim_win_call(above, vim.fn.winsaveview)
  local win = vim.api.nvim_open_win(buf, enter, { split = "below", win = -1, height = height })
  -- Neovim squeezes the window above for a moment, which scrolls it even if it gets its height back.
  vim.api.nvim_win_call(above, function()
    vim.fn.winrestview(view)
  end)
  -- A later split then takes its room from the board, and a conversation stays in view.
  vim.wo[win].winfixheight = true
  return win
end

---Fits a window to prose, under a bar that shows `b:bgl_title` and some keys.
---@param win integer
---@param keys string
function M.configure(win, keys)
  local options = vim.wo[win][0]
  -- What %{} gives is not read as status-line items, so the title may come from a board.
  local title = "get(b:, 'bgl_title', '')"
  local keys_if_room = ("strdisplaywidth(%s) + %d < winwidth(0) ? '%s' : ''"):format(title, #keys, keys)
  options.winbar = "%{" .. title .. "}%<%=%#BglNote#%{" .. keys_if_room .. "}"
  options.wrap, options.linebreak, options.breakindent = true, true, true
  options.number, options.relativenumber, options.spell, options.foldenable = false, false, false, false
  options.signcolumn = "no"
end

---@param filetype string
---@return integer? win a window of this tab page whose buffer has that filetype
function M.showing(filetype)
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(candidate)
    return vim.bo[vim.api.nvim_win_get_buf(candidate)].filetype == filetype
  end)
end

---Goes to a window that holds a file, so that the next one does not open over a run.
---@param preferred? integer a buffer
function M.enter_file_window(preferred)
  local win = preferred and vim.fn.win_findbuf(preferred)[1]
    or vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(candidate)
      return vim.bo[vim.api.nvim_win_get_buf(candidate)].buftype == ""
    end)
  if win then
    vim.api.nvim_set_current_win(win)
  else
    vim.cmd("aboveleft new")
  end
end

---Moves the cursor to a place in a board.
---@param location lsp.Location
---@param encoding "utf-8"|"utf-16"|"utf-32"
function M.reveal(location, encoding)
  local buf = vim.uri_to_bufnr(location.uri)
  M.enter_file_window(buf)
  -- The board may have lost lines since it ran.
  vim.fn.bufload(buf)
  local start = location.range.start
  start = start.line < vim.api.nvim_buf_line_count(buf) and start or { line = 0, character = 0 }
  vim.lsp.util.show_document({ uri = location.uri, range = { start = start, ["end"] = start } }, encoding, { focus = true })
end

return M
