-- Connects nvim-dap to the debug adapter within the server, whose runs have the buffers' text and ask as any other run.
local text = require("bgl.text")

local M = {}

-- In milliseconds.
local patience = 10000

---@type any Neovim's types know only the standard methods
local to_adapter = "bgl/toAdapter"
---@type any
local list_tests = "bgl/listTests"

---@type table<integer, { client: vim.lsp.Client, socket: uv.uv_pipe_t }>
local sessions = {}
local last_session = 0

---@param id integer
local function close(id)
  local session = sessions[id]
  if session then
    sessions[id] = nil
    session.socket:close()
    session.client:notify(to_adapter, { session = id })
  end
end

---@param client vim.lsp.Client
---@param socket uv.uv_pipe_t
local function relay(client, socket)
  last_session = last_session + 1
  local id, unread = last_session, ""
  sessions[id] = { client = client, socket = socket }
  socket:read_start(vim.schedule_wrap(function(_, chunk)
    if not chunk then
      return close(id)
    end
    unread = unread .. chunk
    while true do
      local size, start = unread:match("^Content%-Length: (%d+)\r\n\r\n()")
      if not size or #unread < start + size - 1 then
        return
      end
      client:notify(to_adapter, { session = id, message = unread:sub(start, start + size - 1) })
      unread = unread:sub(start + size)
    end
  end))
end

---Listens for one connection, in Neovim's private temporary folder.
---@param client vim.lsp.Client
---@return string address
local function listen(client)
  local name = vim.fn.tempname()
  local address = vim.fn.has("win32") == 1 and [[\\.\pipe\bgl-]] .. vim.text.hexencode(assert(vim.uv.random(16))) or name
  local listener = assert(vim.uv.new_pipe())
  assert(listener:bind(address))
  listener:listen(1, function()
    local socket = assert(vim.uv.new_pipe())
    listener:accept(socket)
    listener:close()
    relay(client, socket)
  end)
  return address
end

---Hides a board's text from nvim-dap's variables, such as ${env:NAME}, until they have been filled in.
---@param name string
---@param launch table
---@return table configuration
local function configuration_of(name, launch)
  return { type = "bgl", request = "launch", name = text.line(name), literal = vim.base64.encode(vim.json.encode(launch)) }
end

---@param configuration table
---@return table
local function revealed(configuration)
  local launch = configuration.literal and vim.json.decode(vim.base64.decode(configuration.literal)) or {}
  return vim.tbl_extend("force", { cwd = vim.fn.getcwd() }, launch, configuration)
end

---@param program string a path or a URI
---@return integer buf
local function buffer_of(program)
  return vim.startswith(program, "file:") and vim.uri_to_bufnr(program) or math.max(vim.fn.bufnr(program), 0)
end

---@param give fun(adapter: table)
---@param configuration table
local function adapter(give, configuration)
  local server, buf = require("bgl.server"), buffer_of(revealed(configuration).program or "")
  local client = server.attached(buf) or server.start(buf)
  if not (client and vim.wait(patience, function()
    return client.initialized == true
  end, 10)) then
    return text.notify(select(2, server.find()) or "bglls does not answer; see :checkhealth bgl")
  end
  give({
    type = "pipe",
    pipe = listen(client),
    enrich_config = function(given, launch)
      launch(revealed(given))
    end,
  })
end

---Gives the case at the cursor, or else each case of a test file.
---@param buf integer
---@return table[]
local function configurations_of_cases(buf)
  local client, uri = require("bgl.server").attached(buf), vim.uri_from_bufnr(buf)
  local reply = client and vim.endswith(uri, ".bgltest.json") and client:request_sync(list_tests, { uri = uri }, patience, buf)
  local line, all = vim.fn.line(".") - 1, {}
  for _, case in ipairs(vim.tbl_get(reply or {}, "result", 1, "cases") or {}) do
    local configuration = configuration_of(case.name, { program = uri, case = case.name })
    if case.range.start.line <= line and line <= case.range["end"].line then
      return { configuration }
    end
    table.insert(all, configuration)
  end
  return all
end

---Tells nvim-dap about boards. An adapter that the user has named "bgl" stays.
---@return table? dap nil if it is not installed
function M.register()
  local is_installed, dap = pcall(require, "dap")
  if not is_installed then
    return nil
  end
  dap.adapters.bgl = dap.adapters.bgl or adapter
  dap.providers.configs.bgl = function(buf)
    return vim.b[buf].bgl_board and { configuration_of("Debug this board", { program = vim.uri_from_bufnr(buf) }) }
      or configurations_of_cases(buf)
  end
  return dap
end

---@param _ vim.lsp.Client
---@param request bgl.StartDebugging
function M.start(_, request)
  local dap, launch = M.register(), request.launch
  if not dap then
    return text.notify("debugging needs the plug-in nvim-dap")
  end
  dap.run(configuration_of(launch.case or vim.fs.basename(vim.uri_decode(launch.program)), launch))
end

---@param _ vim.lsp.Client
---@param sent bgl.DebugMessage
function M.receive(_, sent)
  local session = sessions[sent.session]
  if session then
    session.socket:write(("Content-Length: %d\r\n\r\n%s"):format(#sent.message, sent.message))
  end
end

---@param client_id integer
function M.on_server_exit(client_id)
  for id, session in pairs(sessions) do
    if session.client.id == client_id then
      close(id)
    end
  end
end

return M
