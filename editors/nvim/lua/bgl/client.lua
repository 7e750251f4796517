-- The LSP client's configuration: what it declares, and who handles each custom message.
local completion = require("bgl.completion")
local debugging = require("bgl.debug")
local lenses = require("bgl.lenses")

local M = {}

---@param handle fun(client: vim.lsp.Client, params: any)
---@return lsp.Handler
local function notice(handle)
  return function(_, params, context)
    local client = vim.lsp.get_client_by_id(context.client_id)
    if client then
      handle(client, params)
    end
  end
end

---@param kind "input"|"secret"|"host"
---@return lsp.Handler
local function question(kind)
  return function(_, request, context)
    local run = require("bgl.runs").get(context.client_id, request.run)
    local answer = run
      and require("bgl.dialog").run_in_turn(run, function(dialog)
        return require("bgl.questions")[kind](dialog, request)
      end)
    -- For a plain nil, Neovim sends no reply at all.
    return answer or vim.NIL
  end
end

---@param client vim.lsp.Client
---@param kind bgl.DocumentKind
local function on_document_kind(client, kind)
  local buf = vim.uri_to_bufnr(kind.uri)
  if not vim.api.nvim_buf_is_loaded(buf) then
    return
  end
  vim.b[buf].bgl_board = kind.board
  if kind.board then
    vim.lsp.buf_attach_client(buf, client.id)
    lenses.enable(client, buf)
    if vim.g.bgl_inlay_hints ~= false and vim.g.bgl_inlay_hints ~= 0 then
      vim.lsp.inlay_hint.enable(true, { bufnr = buf })
    end
  elseif vim.endswith(kind.uri, ".bgltest.json") then
    lenses.enable(client, buf)
  end
  if vim.lsp.buf_is_attached(buf, client.id) then
    completion.enable(client, buf)
  end
end

---@param client vim.lsp.Client
---@param started bgl.RunStarted
local function on_run_started(client, started)
  require("bgl.runs").on_started(client, started)
  -- Neovim 0.11 hides a lens that was picked.
  lenses.refresh(client, vim.uri_to_bufnr(started.uri))
end

---Builds on what the user gave to vim.lsp.config, whose callbacks still run.
---@param program string
---@param buf integer
---@param on_init fun(client: vim.lsp.Client)
---@return vim.lsp.ClientConfig
function M.config(program, buf, on_init)
  local given = vim.lsp.config.bglls or vim.lsp.config["*"] or {}
  local function after_given(name, callback)
    return vim.iter({ given[name] or {}, callback }):flatten():totable()
  end
  local config = vim.tbl_deep_extend("force", given, {
    name = "bglls",
    cmd = { program },
    capabilities = { experimental = { bgl = { debug = debugging.register() ~= nil } } },
    on_init = after_given("on_init", on_init),
    on_exit = after_given(
      "on_exit",
      vim.schedule_wrap(function(_, _, client_id)
        require("bgl.runs").on_server_exit(client_id)
        debugging.on_server_exit(client_id)
      end)
    ),
    handlers = {
      ["textDocument/inlayHint"] = require("bgl.hints").on_reply,
      ["bgl/documentKind"] = notice(on_document_kind),
      ["bgl/showString"] = notice(require("bgl.strings").show),
      ["bgl/reloadString"] = notice(function(_, opened)
        require("bgl.strings").reload(opened)
      end),
      ["bgl/saveBoard"] = notice(function(_, saved)
        require("bgl.strings").save_board(saved)
      end),
      ["bgl/runStarted"] = notice(on_run_started),
      ["bgl/runEvents"] = notice(function(client, batch)
        require("bgl.runs").on_events(client, batch)
      end),
      ["bgl/startDebugging"] = notice(debugging.start),
      ["bgl/startTests"] = notice(function(client, selection)
        require("bgl.testing").start(client, selection)
      end),
      ["bgl/fromAdapter"] = notice(debugging.receive),
      ["bgl/input"] = question("input"),
      ["bgl/secret"] = question("secret"),
      ["bgl/host"] = question("host"),
    },
  })
  config.root_dir = vim.fs.root(buf, "bgl.config.json") or vim.fs.root(buf, ".git")
  return config --[[@as vim.lsp.ClientConfig]]
end

return M
