-- Inputs and grants, through vim.ui.
local boards = require("boards")
local editor = require("editor")

local tests = {}

---@param board string
local function run(board)
  editor.open_board(board)
  vim.cmd.BglRun()
end

local function wait_for_split()
  editor.wait("the split for several lines", function()
    return vim.bo.buftype == "acwrite"
  end)
end

tests["a chat of two turns reads as a conversation"] = function()
  run(boards.chat)
  editor.prompt().answer("hello")
  local second = editor.prompt()
  editor.equal(second.default, "")
  second.answer("again")
  editor.prompt().answer(nil)
  editor.equal(vim.api.nvim_buf_get_lines(editor.wait_for_end("cancelled"), 2, 7, true), {
    "> You: hello",
    "< Bot: I heard hello",
    "",
    "> You: again",
    "< Bot: I heard again",
  })
end

tests["only a wrong field is asked for again"] = function()
  run((boards.greeting:gsub('"properties": {', '%0 "age": { "type": "number", "title": "Age" },')))
  editor.prompt().answer("old")
  editor.prompt().answer("Ada")
  local again = editor.prompt()
  editor.equal({ again.prompt, again.default }, { "Age: ", "old" })
  editor.wait_for_output("· Age: ")
  again.answer("36")
  editor.wait_for_output("Hello, Ada!")
end

tests["an answer that the schema forbids is asked for again"] = function()
  run(boards.asking({ type = "number", maximum = 10 }))
  editor.prompt().answer("999")
  editor.wait_for_output("it must be <= 10")
  editor.prompt().answer(".5")
  editor.wait_for_output("< value: 0.5")
end

tests["clearing a default sends the empty string"] = function()
  run(boards.greeting)
  editor.prompt().answer("")
  editor.wait_for_output("Hello, !")
end

tests["a conversation shows only its new turns"] = function()
  run((boards.chat:gsub('=> %(({ role.-)%)"', '=> [said, %1]"')))
  editor.prompt().answer("hello")
  editor.equal(vim.api.nvim_buf_get_lines(editor.wait_for_output("I heard"), 2, -1, true), {
    "> You: hello",
    "< Bot (model): I heard hello",
  })
end

tests["choices come as a menu, the default first"] = function()
  run(boards.asking({ type = "string", enum = { "green", "black" }, default = "black" }))
  local menu = editor.prompt()
  editor.equal(menu.labels, { "black", "green", "(no value)" })
  menu.answer("green")
  editor.wait_for_output("< value: green")
end

tests["an answer comes from a file"] = function()
  editor.write("notes.txt", "from\nthe file")
  run(boards.asking({ type = "string" }))
  editor.prompt().answer("@notes.txt")
  editor.wait_for_output("< value: from\n  the file")
end

tests["a pre-fill that holds keys never reaches the command line"] = function()
  run(boards.asking({ type = "string", default = "\18=1+1" }))
  wait_for_split()
  editor.equal({ editor.text(0), vim.bo.modeline }, { "\18=1+1", false })
  vim.cmd.write()
  editor.wait_for_output("< value: \\u0012=1+1")
end

tests["closing the split cancels, and stopping closes it"] = function()
  run(boards.asking({ type = "string", default = "two\nlines" }))
  wait_for_split()
  vim.cmd.quit()
  editor.wait_for_end("cancelled")
  vim.cmd.BglRun()
  wait_for_split()
  vim.cmd.BglStop()
  editor.wait_for_end("cancelled")
  editor.equal(#vim.api.nvim_list_wins(), 2)
end

tests["two runs ask in turn"] = function()
  run(boards.greeting)
  local first = editor.prompt()
  local first_output = editor.wait_for_output("Run")
  vim.cmd.BglInvoke()
  editor.wait_for_output("Invoke")
  first.answer("Ada")
  editor.prompt().answer("Grace")
  editor.wait_for_output("Hello, Grace!")
  editor.wait("the first run's output", function()
    return editor.text(first_output):find("Hello, Ada!")
  end)
end

tests["a stopped run's prompt holds up no other"] = function()
  run(boards.greeting)
  local stale = editor.prompt()
  vim.cmd.BglStop()
  editor.wait_for_end("cancelled")
  vim.cmd.BglRun()
  local fresh = editor.prompt()
  stale.answer("nobody")
  fresh.answer("Ada")
  editor.wait_for_output("Hello, Ada!")
end

tests["a secret is refused, then granted from the environment and remembered"] = function()
  vim.env.TEA_KEY = "oolong-1234"
  run(boards.secret)
  vim.env.TEA_KEY = nil
  editor.prompt().answer("Refuse")
  editor.wait_for_end("error")
  vim.cmd.BglRun()
  editor.prompt().answer("Take it from the environment, for every board")
  local second = editor.wait_for_output("*** has 11 characters")
  vim.cmd.BglRun()
  editor.wait("a run that does not ask", function()
    return editor.output() ~= second and editor.text(assert(editor.output())):find("has 11")
  end)
end

---Answers every HTTP request alike, or holds it if there is no status.
---@param status? string
---@param body? string
---@return { url: string, requests: integer, listener: uv.uv_tcp_t }
local function serve(status, body)
  local service = { listener = assert(vim.uv.new_tcp()), requests = 0 }
  service.listener:bind("127.0.0.1", 0)
  service.listener:listen(1, function()
    local connection = assert(vim.uv.new_tcp())
    service.listener:accept(connection)
    connection:read_start(function()
      connection:read_stop()
      service.requests = service.requests + 1
      if status and body then
        local reply = "HTTP/1.1 %s\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n%s"
        connection:write(reply:format(status, #body, body), function()
          connection:shutdown()
        end)
      end
    end)
  end)
  service.url = ("http://127.0.0.1:%d/"):format(assert(service.listener:getsockname()).port)
  return service
end

---A board that reads TEA_KEY, and gives it to one more node.
---@param component string
---@param configuration table
---@return string
local function with_secret(component, configuration)
  return vim.json.encode({
    nodes = {
      { id = "vault", type = "secrets", configuration = { keys = { "TEA_KEY" } } },
      { id = "use", type = component, configuration = configuration },
      { id = "say", type = "output" },
    },
    edges = { { from = "vault", out = "TEA_KEY", to = "use", ["in"] = "body" }, { from = "use", out = "*", to = "say" } },
  })
end

tests["a remembered secret that the service rejected is asked for again"] = function()
  local service = serve("401 Unauthorized", "no")
  vim.env.TEA_KEY = "oolong-1234"
  run(with_secret("fetch", { url = service.url, method = "POST" }))
  vim.env.TEA_KEY = nil
  editor.prompt().answer("Take it from the environment, for every board")
  editor.prompt().answer("Allow for this run")
  editor.wait_for_output("The service rejected TEA_KEY: r runs again")
  vim.cmd.BglOutput()
  editor.press("r")
  assert(editor.prompt().prompt:find("TEA_KEY.*rejected"))
  service.listener:close()
end

tests["a remote board shares a run with a secret only once it is trusted"] = function()
  local service = serve("200 OK", boards.labels)
  vim.env.TEA_KEY = "oolong-1234"
  run(with_secret("invoke", { ["$board"] = service.url .. "remote.bgl.json" }))
  vim.env.TEA_KEY = nil
  editor.prompt().answer("Take it from the environment, for this run")
  local offered = {}
  for _ = 1, 2 do
    local menu = editor.prompt()
    table.insert(offered, menu.labels[2])
    menu.answer(menu.labels[2])
  end
  table.sort(offered)
  editor.equal(offered, { "Allow for this run", "Trust its boards for this run" })
  editor.wait_for_output("Good morning")
  service.listener:close()
end

tests["the title says what a node waits for"] = function()
  local service = serve()
  run(boards.showing("fetch", { url = service.url }))
  editor.prompt().answer("Allow for this run")
  editor.wait("the wait in the title", function()
    return vim.b[assert(editor.output())].bgl_title:find("work waits for a reply from 127.0.0.1:%d+, %d+ s$")
  end)
  service.listener:close()
end

tests["a local host is reached only once it is allowed"] = function()
  local service = serve("200 OK", "brewed")
  run(boards.showing("fetch", { url = service.url }))
  editor.prompt().answer("Refuse")
  editor.wait_for_end("error")
  editor.equal(service.requests, 0)
  vim.cmd.BglRun()
  editor.prompt().answer("Allow for this run")
  editor.wait_for_output("brewed")
  service.listener:close()
end

return tests
