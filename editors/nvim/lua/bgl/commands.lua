-- What the :Bgl commands do.
local runs = require("bgl.runs")
local server = require("bgl.server")
local text = require("bgl.text")

local M = {}

-- In milliseconds.
local completion_patience = 5000

---@type any Neovim's types know only the standard methods
local targets_method = "bgl/targets"

---The current buffer, or in an output split the board that ran, with the parameters of bgl/targets.
---@param encoding? "utf-8"|"utf-16"|"utf-32"
---@return integer buf
---@return { uri: string, position?: lsp.Position }
local function current_board(encoding)
  local buf = vim.api.nvim_get_current_buf()
  local run = runs.shown_in(buf)
  if run then
    return vim.uri_to_bufnr(run.started.uri), { uri = run.started.uri }
  end
  return buf, { uri = vim.uri_from_bufnr(buf), position = encoding and vim.lsp.util.make_position_params(0, encoding).position }
end

---@param buf integer
---@return vim.lsp.Client?
local function connect(buf)
  vim.fn.bufload(buf)
  local client, problem = server.connect(buf)
  if problem then
    text.notify(problem)
  end
  return client
end

---@param problem lsp.ResponseError?
local function report(problem)
  if problem then
    text.notify(problem.message, vim.log.levels.ERROR)
  end
end

---@param targets bgl.Target[]
---@return string[]
local function labels_of(targets)
  local labels, seen = {}, {}
  for _, target in ipairs(targets) do
    local label = text.line(target.start)
    if not seen[label] then
      seen[label] = true
      table.insert(labels, label)
    end
  end
  return labels
end

---The targets that a label may mean: those of the graph around the cursor, if it has any.
---@param targets bgl.Target[]
---@param label string empty if none was given
---@return bgl.Target[]
local function candidates_for(targets, label)
  local matching = vim.tbl_filter(function(target)
    return label == "" or text.line(target.start) == label
  end, targets)
  local near = vim.tbl_filter(function(target)
    return target.current
  end, matching)
  if near[1] and near[1].start == "default" then
    return { near[1] }
  end
  return near[1] and near or matching
end

---@param buf integer
---@param command lsp.Command
function M.execute(buf, command)
  local client = connect(buf)
  if client then
    client:exec_cmd(command, { bufnr = buf }, report)
  end
end

---@param name "bgl.run"|"bgl.invoke"
---@param label string empty if none was given
function M.start(name, label)
  local client = connect((current_board()))
  if not client then
    return
  end
  local buf, params = current_board(client.offset_encoding)
  ---@param target bgl.Target?
  local function launch(target)
    if target then
      local argument = { uri = params.uri, start = target.start, graph = target.graph }
      M.execute(buf, { title = name, command = name, arguments = { argument } })
    end
  end
  client:request(targets_method, params, function(problem, targets)
    if problem then
      return report(problem)
    end
    local candidates = candidates_for(targets, label)
    if #targets == 0 then
      text.notify("this board has no entry point")
    elseif #candidates == 0 then
      text.notify(("no entry point has the label %q; there are: %s"):format(label, table.concat(labels_of(targets), ", ")))
    elseif #candidates == 1 and (candidates[1].current or label ~= "") then
      launch(candidates[1])
    else
      local function describe(target)
        return text.line(("%s: %s"):format(target.title, target.start), 200)
      end
      vim.ui.select(candidates, { prompt = "Start at:", kind = "bgl", format_item = describe }, launch)
    end
  end, buf)
end

---Completes the labels of the current file.
---@param typed string
---@return string[]
function M.labels(typed)
  local buf, params = current_board()
  local client = server.attached(buf)
  local reply = client and client:request_sync(targets_method, params, completion_patience, buf)
  return vim.tbl_filter(function(label)
    return vim.startswith(label, typed)
  end, labels_of(reply and reply.result or {}))
end

function M.edit()
  local client = connect((current_board()))
  if client then
    local buf, params = current_board(client.offset_encoding)
    M.execute(buf, { title = "Edit", command = "bgl.openString", arguments = { params } })
  end
end

function M.stop()
  local going = runs.filter(function(run)
    return not run.ended
  end)
  local board = current_board()
  local own = vim.tbl_filter(function(run)
    return vim.uri_to_bufnr(run.started.uri) == board
  end, going)
  if #going == 0 then
    text.notify("no board is running", vim.log.levels.INFO)
  end
  for _, run in ipairs(#own > 0 and own or going) do
    run:stop()
  end
end

function M.trace()
  local run = runs.current()
  if run then
    require("bgl.trace").open(run)
  end
end

function M.go_on()
  local run = runs.current()
  if run then
    run:go_on()
  end
end

function M.output()
  local kept = runs.filter(function(run)
    return run.output:exists()
  end)
  ---@param run bgl.Run?
  local function enter(run)
    if run then
      run.output:show()
      vim.fn.win_gotoid(vim.fn.bufwinid(run.output.buf))
    end
  end
  if #kept == 0 then
    text.notify("no board has run yet", vim.log.levels.INFO)
  elseif #kept == 1 or not runs.shown_in(vim.api.nvim_get_current_buf()) then
    enter(kept[1])
  else
    vim.ui.select(kept, { prompt = "Show the run:", kind = "bgl", format_item = kept[1].name }, enter)
  end
end

return M
