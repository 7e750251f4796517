-- Makes Neovim draw the hints of a run, which change while the text does not.
local M = {}

---The last reply for each buffer, with the version of the text that it was for.
---@type table<integer, { version?: integer, hints?: lsp.InlayHint[] }>
local last = {}

---Neovim draws a line's hints once for each version of the text, and once more after a refresh. If the screen is redrawn
---before the reply comes, as a new diagnostic makes it, that one time is spent on the old hints. So a reply that
---changes the hints is followed by another refresh.
---@param problem lsp.ResponseError?
---@param hints lsp.InlayHint[]?
---@param context lsp.HandlerContext
function M.on_reply(problem, hints, context)
  local buf = assert(context.bufnr)
  local before, now = last[buf], { version = context.version, hints = vim.deepcopy(hints or {}) }
  vim.lsp.handlers["textDocument/inlayHint"](problem, hints, context)
  if problem then
    return
  end
  last[buf] = now
  if before and before.version == now.version and not vim.deep_equal(before.hints, now.hints) then
    vim.lsp.handlers["workspace/inlayHint/refresh"](nil, nil, context)
  end
end

return M
