-- nvim-dap is not needed here: a stand-in does what its manual says that it does with an adapter.
local editor = require("editor")

local T = {}

local board = [[
{"nodes": [
  {"id": "ask", "type": "input"},
  {"id": "say", "type": "output"}
], "edges": [{"from": "ask", "out": "name", "to": "say", "in": "name"}]}]]

---@class test.Session
---@field call fun(command: string, arguments?: table): table gives the body of the response
---@field await fun(event: string): table
---@field is_closed fun(): boolean

---@param address string
---@return test.Session
local function connect(address)
  local pipe, received, seq, is_closed = assert(vim.uv.new_pipe()), "", 0, false
  pipe:connect(address, function()
    pipe:read_start(function(_, chunk)
      received, is_closed = received .. (chunk or ""), not chunk
    end)
  end)
  local function find(field, wanted)
    return editor.wait(tostring(wanted), function()
      for size, body in (received .. "Content"):gmatch("%-Length: (%d+)\r\n\r\n(.-)Content") do
        if #body == tonumber(size) and vim.json.decode(body)[field] == wanted then
          return vim.json.decode(body)
        end
      end
    end)
  end
  return {
    call = function(command, arguments)
      seq = seq + 1
      local body = vim.json.encode({ seq = seq, type = "request", command = command, arguments = arguments })
      pipe:write({ ("Content-Length: %d\r\n\r\n"):format(#body), body })
      local response = find("request_seq", seq)
      assert(response.success, response.message)
      return response.body
    end,
    await = function(event)
      return find("event", event).body
    end,
    is_closed = function()
      return is_closed
    end,
  }
end

---@param test fun(dap: table)
---@return fun()
local function with_dap(test)
  return function()
    local dap = { adapters = {}, providers = { configs = {} } }
    function dap.run(configuration)
      dap.configuration = configuration
    end
    ---@return test.Session
    function dap.launch(configuration)
      local session, launch
      dap.adapters[configuration.type](function(adapter)
        session = connect(adapter.pipe)
        adapter.enrich_config(configuration, function(enriched)
          launch = enriched
        end)
      end, configuration)
      session.call("launch", launch)
      return session
    end
    package.loaded.dap = dap
    local ok, problem = xpcall(test, debug.traceback, dap)
    package.loaded.dap = nil
    assert(ok, problem)
  end
end

---@param buf integer
---@return lsp.Command?
local function debug_lens(buf)
  local client = assert(require("bgl.server").attached(buf))
  local reply = assert(client:request_sync("textDocument/codeLens", { textDocument = { uri = vim.uri_from_bufnr(buf) } }, 60000))
  return vim
    .iter(reply.result)
    :map(function(lens)
      return lens.command
    end)
    :find(function(command)
      return command.title == "Debug"
    end)
end

T["there is no Debug lens without nvim-dap"] = function()
  editor.equal(debug_lens(editor.open_board(board)), nil)
end

T["the lens debugs the unsaved text, and the run asks as any other"] = with_dap(function(dap)
  local buf = editor.open_board(board)
  vim.api.nvim_buf_set_lines(buf, 0, 0, true, { "", "" })
  require("bgl.commands").execute(buf, assert(debug_lens(buf)))
  local session = dap.launch(editor.wait("the session", function()
    return dap.configuration
  end))
  local line = 5 -- That of "say", after the edit.
  session.call("setBreakpoints", { source = { path = vim.api.nvim_buf_get_name(buf) }, breakpoints = { { line = line } } })
  session.call("configurationDone")
  editor.prompt().answer("Adä")
  session.await("stopped")
  editor.equal(session.call("stackTrace").stackFrames[1].line, line)
  editor.equal(session.call("evaluate", { expression = "name" }).result, '"Adä"')
  session.call("continue")
  editor.wait_for_end("done")
end)

T["a board is offered to nvim-dap, and its session ends with the server"] = with_dap(function(dap)
  local buf = editor.open_board(board)
  editor.equal(dap.providers.configs.bgl(vim.api.nvim_create_buf(false, true)), {})
  local session = dap.launch(dap.providers.configs.bgl(buf)[1])
  assert(require("bgl.server").attached(buf)):stop()
  editor.wait("the connection to close", session.is_closed)
end)

return T
