-- Runs board tests into the quickfix list, and saves a run as one.
local runs = require("bgl.runs")
local text = require("bgl.text")

local M = {}

local title = "Board tests"

---@type any Neovim's types know only the standard methods
local run_method = "bgl/runTests"

---Adds an entry for a failure's first line, and one without a place for each further line.
---@param items vim.quickfix.entry[]
---@param failure bgl.TestFailure
---@param prefix string
---@param encoding "utf-8"|"utf-16"|"utf-32"
local function add_failure(items, failure, prefix, encoding)
  local lines, item = text.lines(failure.message), vim.lsp.util.locations_to_items({ failure.location }, encoding)[1]
  item.text, item.type, item.end_lnum, item.end_col = prefix .. lines[1], "E", nil, nil
  table.insert(items, item)
  for index = 2, #lines do
    table.insert(items, { text = lines[index], valid = 0 })
  end
end

---@param client vim.lsp.Client
---@param report bgl.TestReport
local function show(client, report)
  local items = {}
  for _, problem in ipairs(report.problems) do
    add_failure(items, problem, "", client.offset_encoding)
  end
  for _, result in ipairs(report.results) do
    for _, failure in ipairs(result.failures) do
      add_failure(items, failure, text.line(result.name, 80) .. ": ", client.offset_encoding)
    end
  end
  -- A list of the user's own is not replaced, nor hidden by an empty one.
  local is_ours = vim.fn.getqflist({ title = 0 }).title == title
  if is_ours or #items > 0 then
    vim.fn.setqflist({}, is_ours and "r" or " ", { title = title, items = items })
    local window = vim.api.nvim_get_current_win()
    vim.cmd.cwindow({ mods = { split = "botright" } })
    vim.fn.win_gotoid(window)
  end
  text.notify(report.summary, #items > 0 and vim.log.levels.WARN or vim.log.levels.INFO)
end

---@param client vim.lsp.Client
---@param params bgl.RunTests
local function run(client, params)
  client:request(run_method, params, function(problem, report)
    if problem then
      return text.notify(problem.message, vim.log.levels.ERROR)
    end
    if params.update then
      vim.cmd.checktime()
    end
    show(client, report)
  end)
end

---Runs what a lens names, or a case that was just saved.
---@param client vim.lsp.Client
---@param selection bgl.TestSelection
function M.start(client, selection)
  run(client, { files = { selection } })
end

---Runs the cases of the current test file, or those that test the current board.
---@param name string of one case, "all" for the whole project, or empty
---@param update boolean
function M.test(name, update)
  local buf = vim.api.nvim_get_current_buf()
  local shown = runs.shown_in(buf)
  buf = shown and vim.uri_to_bufnr(shown.started.uri) or buf
  local client, problem = require("bgl.server").connect(buf)
  if not client then
    return text.notify(assert(problem))
  end
  local selection = { uri = vim.uri_from_bufnr(buf), cases = name ~= "" and { name } or nil }
  run(client, { files = name ~= "all" and { selection } or nil, update = update })
end

---Saves the run in the current split, or else the last one.
---@param name string empty for the server to choose one
function M.save(name)
  local last = runs.current()
  if not last then
    return
  end
  -- The test file opens in the current window, which must not be the output's.
  if runs.shown_in(vim.api.nvim_get_current_buf()) then
    vim.cmd.wincmd("p")
  end
  last:execute({ title = "Save as test", command = "bgl.saveTest", arguments = { { run = last.started.run, name = name } } })
end

return M
