-- Finds bglls, starts it, and attaches it to boards and to nothing else.
local M = {}

local timeout_ms = 10000

---The buffers to ask about once their client is ready.
---@type table<integer, integer>
local waiting = {}

---Like exepath(), which on Windows would take a bare name from the working folder, and so from any cloned project.
---@param name string
---@return string program empty if there is none
local function on_path(name)
  for folder in vim.gsplit(vim.env.PATH or "", vim.fn.has("win32") == 1 and ";" or ":") do
    local program = vim.fn.isabsolutepath(folder) == 1 and vim.fn.exepath(vim.fs.joinpath(folder, name)) or ""
    if program ~= "" then
      return program
    end
  end
  return ""
end

---@return string? program
---@return string? problem
function M.find()
  local configured = vim.g.bglls_path
  local name = configured and vim.fs.normalize(configured) or "bglls"
  local is_path = name:find("/") or vim.startswith(configured or "", ".")
  local program = is_path and vim.fn.exepath(vim.fs.abspath(name)) or on_path(name)
  if program ~= "" then
    return program
  elseif configured then
    return nil, ("vim.g.bglls_path is %q, which is not a program"):format(configured)
  end
  return nil, "bglls is not on PATH, and vim.g.bglls_path is not set"
end

---@param buf integer
---@return boolean
local function has_known_name(buf)
  local name = vim.fs.basename(vim.api.nvim_buf_get_name(buf))
  local kind = name:match("%.(%l+)%.json$")
  return kind == "bgl" or kind == "kit" or kind == "bgltest" or name == "bgl.config.json"
end

---Spares most JSON from starting a server. For the rest, the server decides.
---@param buf integer
---@return boolean
local function may_be_board(buf)
  return vim.api.nvim_buf_call(buf, function()
    return vim.fn.search([[\C"edges"]], "cnw") > 0 or vim.fn.search([[\c"$schema".*breadboard]], "cnw") > 0
  end)
end

---Shows the server a text without attaching, which would take over K and gq. It answers with bgl/documentKind.
---@param client vim.lsp.Client
---@param buf integer
local function ask_kind(client, buf)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.lsp.buf_is_attached(buf, client.id) then
    return
  end
  local uri, text = vim.uri_from_bufnr(buf), table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n")
  client:notify("textDocument/didOpen", { textDocument = { uri = uri, languageId = "json", version = 0, text = text } })
  client:notify("textDocument/didClose", { textDocument = { uri = uri } })
end

---@param client vim.lsp.Client
local function ask_for_waiting(client)
  for buf, client_id in pairs(waiting) do
    if client_id == client.id then
      waiting[buf] = nil
      ask_kind(client, buf)
    end
  end
end

---@param buf integer
---@return vim.lsp.Client?
function M.attached(buf)
  return vim.iter(vim.lsp.get_clients({ bufnr = buf, name = "bglls" })):find(function(client)
    return not client:is_stopped()
  end)
end

---Gives the client for a buffer's project, and starts it if need be.
---@param buf integer
---@param attach? boolean
---@return vim.lsp.Client?
function M.start(buf, attach)
  local program = M.find()
  local config = program and require("bgl.client").config(program, buf, ask_for_waiting)
  local client_id = config and vim.lsp.start(config, { bufnr = buf, attach = attach or false, silent = true })
  return client_id and vim.lsp.get_client_by_id(client_id)
end

---Attaches the server to a buffer if it holds a board. Without a server, it does nothing.
---@param buf integer
---@return boolean asked the server will say whether it is a board
function M.attach_if_board(buf)
  local is_file = vim.api.nvim_buf_is_loaded(buf) and vim.bo[buf].buftype == "" and vim.api.nvim_buf_get_name(buf) ~= ""
  if not is_file or not vim.startswith(vim.uri_from_bufnr(buf), "file:") then
    return false
  end
  local is_known = has_known_name(buf)
  if not (is_known or may_be_board(buf)) or M.attached(buf) then
    return false
  end
  vim.b[buf].bgl_board = nil
  local client = M.start(buf, is_known)
  if client and client.initialized then
    ask_kind(client, buf)
  else
    waiting[buf] = client and client.id
  end
  return client ~= nil
end

---Gives a board's client, for a command of the user's. It waits for a server that is starting.
---@param buf integer
---@return vim.lsp.Client? client
---@return string? problem
function M.connect(buf)
  local function has_answer()
    return not vim.api.nvim_buf_is_valid(buf) or vim.b[buf].bgl_board ~= nil
  end
  if M.attach_if_board(buf) and not vim.wait(timeout_ms, has_answer, 10) then
    return nil, "bglls does not answer; see :checkhealth bgl"
  end
  local client = M.attached(buf)
  if client then
    return client
  end
  return nil, select(2, M.find()) or "this buffer is not a board"
end

function M.restart()
  local program, problem = M.find()
  if not program then
    return require("bgl.text").notify(assert(problem))
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = "bglls" })) do
    client:stop()
    if not vim.wait(timeout_ms, function()
      return not vim.lsp.get_client_by_id(client.id)
    end, 10) then
      client:stop(true)
    end
  end
  vim.cmd("doautoall <nomodeline> bgl FileType")
end

return M
