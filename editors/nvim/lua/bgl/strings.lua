-- A string of a board, opened as a buffer. The server writes the file, and puts it back in the board when it is saved.
local M = {}

-- In milliseconds.
local patience = 5000

---@type any Neovim's types know only the standard methods
local await_method = "bgl/awaitString"

---Opens a window beside the board, or above it where there is too little room.
---@param buf integer
---@param board integer
---@return integer win
local function open_beside(buf, board)
  local beside = vim.fn.bufwinid(board)
  beside = beside > 0 and beside or 0
  local is_wide = vim.api.nvim_win_get_width(beside) >= 120
  return vim.api.nvim_open_win(buf, false, { win = beside, split = is_wide and "right" or "above" })
end

---@param client vim.lsp.Client
---@param buf integer
local function attach(client, buf)
  vim.lsp.buf_attach_client(buf, client.id)
  require("bgl.completion").enable(client, buf)
  vim.api.nvim_create_autocmd("BufWritePost", {
    buffer = buf,
    group = vim.api.nvim_create_augroup("bgl.string." .. buf, {}),
    nested = true,
    desc = "Wait until the board has the text, since :xall exits next",
    callback = function()
      client:request_sync(await_method, { uri = vim.uri_from_bufnr(buf) }, patience, buf)
    end,
  })
end

---@param client vim.lsp.Client
---@param opened bgl.StringDocument
function M.show(client, opened)
  local buf, board = vim.uri_to_bufnr(opened.uri), vim.uri_to_bufnr(opened.board)
  -- A modeline in a board's text is only text.
  vim.bo[buf].modeline = false
  vim.bo[buf].buflisted = true
  vim.b[buf].bgl_string_of = board
  vim.fn.bufload(buf)
  M.reload(opened)
  attach(client, buf)

  local win = vim.fn.bufwinid(buf)
  vim.api.nvim_set_current_win(win > 0 and win or open_beside(buf, board))
  local line = math.min(opened.position.line + 1, vim.api.nvim_buf_line_count(buf))
  local column = vim.str_byteindex(vim.fn.getline(line), client.offset_encoding, opened.position.character, false)
  vim.api.nvim_win_set_cursor(0, { line, column })
end

---Reads the file again, unless the buffer has changes of its own.
---@param opened bgl.StringDocument
function M.reload(opened)
  local buf = vim.uri_to_bufnr(opened.uri)
  if vim.api.nvim_buf_is_loaded(buf) and not vim.bo[buf].modified then
    vim.bo[buf].autoread = true
    vim.cmd("silent checktime " .. buf)
  end
end

---@param saved bgl.StringDocument
function M.save_board(saved)
  vim.api.nvim_buf_call(vim.uri_to_bufnr(saved.board), function()
    local written, problem = pcall(vim.cmd.update, { mods = { silent = true } })
    if not written then
      require("bgl.text").notify("the board has the text, but was not saved: " .. tostring(problem))
    end
  end)
end

---Reads which board a file belongs to from the note that the server keeps beside it.
---@param buf integer
---@return integer board
local function board_of(buf)
  local ok, board = pcall(function()
    local note = vim.fs.joinpath(vim.fs.dirname(vim.api.nvim_buf_get_name(buf)), ".origin")
    return vim.fn.bufadd(vim.json.decode(table.concat(vim.fn.readfile(note))).board)
  end)
  return ok and board or buf
end

---Attaches a string's buffer to the server of its board, as after a restart or in a restored session.
---@param buf integer
function M.resume(buf)
  local server = require("bgl.server")
  local client = not server.attached(buf) and server.start(board_of(buf))
  if client then
    attach(client, buf)
  end
end

return M
