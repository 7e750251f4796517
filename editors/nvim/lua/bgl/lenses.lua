-- Shows the Run and Invoke lenses. Neovim 0.12 keeps them fresh by itself; 0.11 must be asked each time.
local M = {}

local is_automatic = vim.fn.has("nvim-0.12") == 1

---Unlike vim.lsp.codelens.refresh, this is not dropped while an earlier request is open, and asks no other server.
---@param client vim.lsp.Client
---@param buf integer
function M.refresh(client, buf)
  if is_automatic or not vim.lsp.buf_is_attached(buf, client.id) then
    return
  end
  local params = { textDocument = vim.lsp.util.make_text_document_params(buf) }
  client:request("textDocument/codeLens", params, function(problem, lenses, context)
    if vim.lsp.buf_is_attached(buf, client.id) and context.version == vim.lsp.util.buf_versions[buf] then
      vim.lsp.codelens.on_codelens(problem, lenses, context) ---@diagnostic disable-line: deprecated
    end
  end, buf)
end

---@param client vim.lsp.Client
---@param buf integer
function M.enable(client, buf)
  if is_automatic then
    return vim.lsp.codelens.enable(true, { bufnr = buf })
  end
  M.refresh(client, buf)
  vim.api.nvim_buf_call(buf, function()
    if vim.fn.maparg("grx", "n") == "" then
      vim.keymap.set("n", "grx", vim.lsp.codelens.run, { buffer = buf, desc = "Run a lens on this line" })
    end
  end)
end

if not is_automatic then
  vim.api.nvim_create_autocmd("LspNotify", {
    group = vim.api.nvim_create_augroup("bgl.lenses", {}),
    desc = "Refresh a board's lenses after an edit",
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == "bglls" and event.data.method == "textDocument/didChange" then
        M.refresh(client, vim.uri_to_bufnr(event.data.params.textDocument.uri))
      end
    end,
  })
end

return M
