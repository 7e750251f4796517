-- Answers that grow, questions about wired values, and going on with a run.
local editor = require("editor")

local tests = {}

local board = [[
{"nodes": [
  {"id": "model", "type": "text", "configuration": {"model": "openai/small", "text": "Hi"}},
  {"id": "ask", "type": "input", "configuration": {"schema": {"properties": {"verdict": {"type": "string"}}}}},
  {"id": "note", "type": "runJavascript", "configuration": {"code": "({ verdict }) => typo"}},
  {"id": "say", "type": "output"}
], "edges": [
  {"from": "model", "out": "text", "to": "ask", "in": "proposal"},
  {"from": "ask", "out": "verdict", "to": "note", "in": "verdict"},
  {"from": "note", "out": "result", "to": "say", "in": "text"}
]}]]

---Stands in for a model that speaks Chat Completions, runs the board, and waits for its request.
---@return { say: fun(text: string, is_last?: boolean), requests: integer, is_dropped: boolean }
local function run_with_model()
  local listener, model = assert(vim.uv.new_tcp()), { requests = 0, is_dropped = false }
  listener:bind("127.0.0.1", 0)
  listener:listen(1, function()
    local connection = assert(vim.uv.new_tcp())
    listener:accept(connection)
    connection:read_start(function(_, chunk)
      model.is_dropped = not chunk
      if chunk and vim.startswith(chunk, "POST") then
        connection:write("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/event-stream\r\n\r\n")
        model.requests = model.requests + 1
      end
    end)
    function model.say(text, is_last)
      local choice = { index = 0, delta = { content = text }, finish_reason = is_last and "stop" or nil }
      connection:write(("data: %s\n\n"):format(vim.json.encode({ choices = { choice } })))
      if is_last then
        connection:write("data: [DONE]\n\n")
        connection:shutdown()
      end
    end
  end)
  vim.env.OPENAI_BASE_URL = ("http://127.0.0.1:%d/v1"):format(assert(listener:getsockname()).port)
  editor.open_board(board)
  vim.env.OPENAI_BASE_URL = nil
  vim.cmd.BglRun()
  editor.wait("the request", function()
    return model.requests > 0
  end)
  return model
end

tests["an answer grows in place, and a stop ends it at once"] = function()
  local model = run_with_model()
  model.say("Good, ")
  editor.wait_for_output("~ Good, ")
  model.say("day.\nTea? ")
  editor.equal(vim.api.nvim_buf_get_lines(editor.wait_for_output("Tea?"), 1, -1, true), { "~ Good, day.", "  Tea? " })
  vim.cmd.BglStop()
  editor.equal(vim.api.nvim_buf_get_lines(editor.wait_for_end("cancelled"), 1, 4, true), { "~ Good, day.", "  Tea?", "" })
  editor.wait("the request to end", function()
    return model.is_dropped
  end)
end

tests["a question shows its wired values, and the run goes on with the mended text and no new call"] = function()
  local model = run_with_model()
  local buf = vim.api.nvim_get_current_buf()
  model.say("Refund 40.", true)
  local question = editor.prompt()
  editor.equal(vim.api.nvim_buf_get_lines(assert(editor.output()), 1, -1, true), { "? proposal: Refund 40." })
  question.answer("yes")
  editor.wait_for_end("error")
  vim.api.nvim_buf_call(buf, function()
    vim.cmd("silent %s/typo/verdict/")
  end)
  vim.cmd.BglOutput()
  editor.press("c")
  editor.wait_for_output("< text: yes")
  editor.wait_for_output("Reused 1 reply")
  editor.equal(model.requests, 1)
end

return tests
