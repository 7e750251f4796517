-- Neovim's completion replaces only what is before the cursor. The server's edits also cover the rest
-- of the word and its closing quote, so that part is removed here.
local M = {}

---The cursor's line when the server was last asked.
---@type { client: vim.lsp.Client, line: string }?
local asked

---@param event vim.api.keyset.create_autocmd.callback_args
local function note_request(event)
  local client, request = vim.lsp.get_client_by_id(event.data.client_id), event.data.request
  if client and client.name == "bglls" and request.method == "textDocument/completion" and request.type == "pending" then
    asked = { client = client, line = vim.api.nvim_get_current_line() }
  end
end

local function remove_tail()
  local chosen = vim.tbl_get(vim.v.completed_item, "user_data", "nvim", "lsp")
  if not (asked and chosen and chosen.client_id == asked.client.id and vim.v.event.reason == "accept") then
    return
  end
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local stop = vim.tbl_get(chosen, "completion_item", "textEdit", "range", "end")
  if not stop or stop.line ~= row - 1 then
    return
  end
  -- Typing since the request has moved the edit's end, but not changed what follows it.
  local kept = #asked.line - vim.str_byteindex(asked.line, asked.client.offset_encoding, stop.character, false)
  local tail_end = #vim.api.nvim_get_current_line() - kept
  if column < tail_end then
    vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, tail_end, {})
  end
end

-- These are defined before any board is attached, so that they run before Neovim expands a snippet.
local group = vim.api.nvim_create_augroup("bgl.completion", {})
vim.api.nvim_create_autocmd("LspRequest", { group = group, callback = note_request })
vim.api.nvim_create_autocmd("CompleteDone", { group = group, callback = remove_tail })

---Without this, CTRL-X CTRL-O would insert an item's label and not its quotes, commas or snippet.
---@param client vim.lsp.Client
---@param buf integer
function M.enable(client, buf)
  vim.lsp.completion.enable(true, client.id, buf)
end

return M
