-- The runs that are going on, and the last few that ended.
local Output = require("bgl.output")
local Transcript = require("bgl.transcript")
local text = require("bgl.text")

local M = {}

local max_ended = 10

---@class bgl.Run
---@field client vim.lsp.Client
---@field started bgl.RunStarted
---@field output bgl.Output
---@field transcript bgl.Transcript
---@field go_on_command? lsp.Command
---@field ended boolean
---@field state string
---@field time string when it started
---@field topic? string the start of its first answer
---@field doing? { what: string, since: integer } the latest visit or wait
---@field gave_output? boolean
---@field close_prompt? fun() closes the question that is open for it
local Run = {}
Run.__index = Run

---@type bgl.Run[] oldest first
local runs = {}

---@return string
function Run:describe()
  return text.line(("%s: %s"):format(self.started.title, self.state))
end

---@return string name what tells it from other runs of its board
function Run:name()
  return text.line(("%s %s%s"):format(self.time, self:describe(), self.topic and (' ("%s")'):format(self.topic) or ""))
end

---@param state string
function Run:set_state(state)
  self.state = state
  if self.doing then
    self.doing.since = vim.uv.now()
  end
  self.output:set_title(self:describe())
end

---Says in the title, once a second until the run ends, which node is taking its time.
function Run:tick()
  if self.ended then
    return
  end
  local seconds = self.doing and math.floor((vim.uv.now() - self.doing.since) / 1000) or 0
  if self.state == "running" then
    self.output:set_title(seconds > 0 and ("%s, %s, %d s"):format(self:describe(), self.doing.what, seconds) or self:describe())
  end
  vim.defer_fn(function()
    self:tick()
  end, 1000)
end

---@param event bgl.Event
function Run:record(event)
  if event.event == "visit" or event.event == "wait" then
    local what = (event.text or "") ~= "" and ("%s waits for %s"):format(event.node, event.text) or ("at %s"):format(event.node)
    self.doing = { what = text.line(what, 100), since = vim.uv.now() }
  elseif event.event == "input" and not self.topic and event.parts[1] then
    self.topic = text.line(event.parts[1].text, 40)
  elseif event.event == "output" then
    self.gave_output = true
  end
end

---A run that is done has not gone well if it gave nothing, or if its test's case has failed.
---@param ending bgl.Event
---@return string
function Run:state_after(ending)
  if ending.case then
    return #ending.case.failures > 0 and "case failed" or "case passed"
  end
  return ending.reason == "done" and not self.gave_output and "no output" or assert(ending.reason)
end

---Puts a message of the plug-in's own among the outputs.
---@param message string
---@param group string
function Run:add_message(message, group)
  self.transcript:add_message(message, group)
  self.transcript:show_in(self.output)
end

---@param form bgl.InputRequest
function Run:show_wired(form)
  self.transcript:add_wired(form)
  self.transcript:show_in(self.output)
end

---@param state string
function Run:finish(state)
  self.ended = true
  self:set_state(state)
  if self.close_prompt then
    self.close_prompt()
  end
end

function Run:stop()
  if not self.ended then
    local argument = { uri = self.started.uri, run = self.started.run }
    self.client:exec_cmd({ title = "Stop", command = "bgl.stop", arguments = { argument } })
  end
end

---Tells the user if the server that holds the run's values is gone.
---@return boolean
function Run:has_server()
  if self.client:is_stopped() then
    text.notify("the values of this run went with its server")
  end
  return not self.client:is_stopped()
end

---Executes a command that is about this run's values.
---@param command lsp.Command
function Run:execute(command)
  if self:has_server() then
    require("bgl.commands").execute(vim.uri_to_bufnr(self.started.uri), command)
  end
end

function Run:go_on()
  if not self.go_on_command then
    return text.notify("only a run that failed or was stopped can go on")
  end
  self:execute(self.go_on_command)
end

function Run:again()
  self:stop()
  if self.started.again.command == "bgl.runNode" then
    return self:execute(self.started.again)
  end
  require("bgl.commands").execute(vim.uri_to_bufnr(self.started.uri), self.started.again)
end

---@param run bgl.Run
local function map_keys(run)
  local function map(key, desc, action)
    vim.keymap.set("n", key, action, { buffer = run.output.buf, nowait = true, desc = desc })
  end
  map("<CR>", "Go to the node, or open the value", function()
    run.output:open(vim.fn.line("."))
  end)
  map("t", "Show the trace", function()
    require("bgl.trace").open(run)
  end)
  map("r", "Run again", function()
    run:again()
  end)
  map("c", "Go on with a run that failed or was stopped", function()
    run:go_on()
  end)
  map("s", "Stop the run", function()
    run:stop()
  end)
  map("T", "Save the run as a test", "<Cmd>BglSaveTest<CR>")
  map("q", "Close the split", "<Cmd>close<CR>")
end

local function forget_old_runs()
  local ended = 0
  for index = #runs, 1, -1 do
    local run = runs[index]
    ended = ended + (run.ended and 1 or 0)
    if run.ended and ended > max_ended and #vim.fn.win_findbuf(run.output.buf) == 0 then
      table.remove(runs, index)
      if vim.api.nvim_buf_is_valid(run.output.buf) then
        vim.api.nvim_buf_delete(run.output.buf, { force = true })
      end
    end
  end
end

---@param matches fun(run: bgl.Run): boolean
---@return bgl.Run[] newest first
function M.filter(matches)
  return vim.iter(runs):rev():filter(matches):totable()
end

---@param client_id integer
---@param id integer
---@return bgl.Run?
function M.get(client_id, id)
  return M.filter(function(run)
    return run.client.id == client_id and run.started.run == id
  end)[1]
end

---@param buf integer
---@return bgl.Run?
function M.shown_in(buf)
  return M.filter(function(run)
    return run.output.buf == buf
  end)[1]
end

---The run whose output the cursor is in, or else the last one. Tells the user if there is none.
---@return bgl.Run?
function M.current()
  local run = M.shown_in(vim.api.nvim_get_current_buf()) or runs[#runs]
  if not run then
    text.notify("no board has run yet", vim.log.levels.INFO)
  end
  return run
end

---@param client vim.lsp.Client
---@param started bgl.RunStarted
function M.on_started(client, started)
  local output = Output.new(text.line(started.title))
  local run = setmetatable({ client = client, started = started, output = output, ended = false }, Run)
  run.transcript = Transcript.new(client.offset_encoding, function(command)
    run:execute(command)
  end)
  table.insert(runs, run)
  run.time = vim.fn.strftime("%X")
  run:set_state("running")
  run:tick()
  map_keys(run)
  vim.bo[output.buf].filetype = "bglrun"
  output:show()
  forget_old_runs()
end

---@param client vim.lsp.Client
---@param batch bgl.RunEvents
function M.on_events(client, batch)
  local run = M.get(client.id, batch.run)
  if not run then
    return
  end
  for _, event in ipairs(batch.events) do
    run:record(event)
  end
  run.transcript:add_batch(batch)
  run.transcript:show_in(run.output)
  local last = batch.events[#batch.events]
  if last and last.event == "end" then
    run.go_on_command = last.goOn
    run:finish(run:state_after(last))
    if vim.fn.bufwinid(run.output.buf) == -1 and last.reason ~= "cancelled" then
      local level = (run.state == "done" or run.state == "case passed") and vim.log.levels.INFO or vim.log.levels.WARN
      text.notify(run:describe() .. " (:BglOutput shows it)", level)
    end
  end
end

---@param client_id integer
function M.on_server_exit(client_id)
  for _, run in ipairs(runs) do
    if run.client.id == client_id and not run.ended then
      run:add_message("The run ended with its server.", "BglWarning")
      run:finish("cancelled")
    end
  end
end

return M
