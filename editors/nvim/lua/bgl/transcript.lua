-- Turns a run's events into the entries of its output.
local text = require("bgl.text")
local window = require("bgl.window")

-- A longer text would push all else out, and a huge line makes every redraw slow.
local max_text_lines, max_text_bytes = 1000, 50000
-- An answer that grows is drawn many times a second.
local max_tail_bytes = 10000

local highlights = {
  BglTitle = "Title",
  BglInput = "Question",
  BglOutput = "String",
  BglNote = "Comment",
  BglWarning = "DiagnosticWarn",
  BglError = "DiagnosticError",
}
for group, link in pairs(highlights) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

local log_groups = { warn = "BglWarning", error = "BglError" }
local end_groups = { done = "BglNote", cancelled = "BglNote", error = "BglError" }

-- Only formats that cannot hold a script are handed to the system's viewer.
local image_suffixes = { ["image/png"] = ".png", ["image/jpeg"] = ".jpg", ["image/gif"] = ".gif", ["image/webp"] = ".webp" }

---@param whole string
local function open_whole(whole)
  local buf = window.scratch("text")
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, text.lines(whole))
  vim.bo[buf].bufhidden = "wipe"
  window.split(buf, true)
end

---@param image bgl.Part
local function open_image(image)
  local suffix = image_suffixes[image.mimeType]
  local decoded, bytes = pcall(vim.base64.decode, image.data)
  if not (suffix and decoded) then
    return text.notify("only whole PNG, JPEG, GIF and WebP images are opened")
  end
  local path = vim.fn.tempname() .. suffix
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
  local _, problem = vim.ui.open(path)
  if problem then
    text.notify(("the image is in %s (%s)"):format(path, problem))
  end
end

---The latest answer of a model. It becomes an entry when something follows it, unless that is an output with its text.
---@class bgl.Draft
---@field at bgl.At
---@field pieces string[]
---@field tail string the end of it, which shows while it grows
---@field is_whole? boolean

---Follows one run.
---@class bgl.Transcript
---@field private entries bgl.Entry[] those that the output has not got yet
---@field private draft? bgl.Draft
---@field private execute fun(command: lsp.Command)
---@field private encoding "utf-8"|"utf-16"|"utf-32"
local Transcript = {}
Transcript.__index = Transcript

---Adds a text after its label. Later lines are indented, so that none passes for another entry.
---@param label string
---@param body string
---@param group string
---@param at? bgl.At
---@return bgl.Entry
function Transcript:add(label, body, group, at)
  local shown = body
  if #body > max_text_bytes then
    shown = body:sub(1, max_text_bytes + vim.str_utf_start(body, max_text_bytes + 1))
  end
  local lines = text.lines((shown:gsub("\r?\n$", "")))
  local is_cut = #shown < #body or #lines > max_text_lines
  lines = vim.list_slice(lines, 1, max_text_lines)
  for index, line in ipairs(lines) do
    lines[index] = (index == 1 and label or "  ") .. line
  end

  ---@type bgl.Entry
  local entry = { lines = lines, group = group }
  local location, encoding = at and at.location, self.encoding
  entry.open = location and function()
    window.reveal(location, encoding)
  end
  table.insert(self.entries, entry)
  if is_cut then
    table.insert(self.entries, {
      lines = { ("  … <CR> here opens all %d bytes"):format(#body) },
      group = "BglNote",
      extra_bytes = #body,
      open = function()
        open_whole(body)
      end,
    })
  end
  return entry
end

---@param at bgl.At
---@return string?
local function node_name(at)
  return at.node and text.line(table.concat(at.path or { at.node }, " › "), 100)
end

---@param part bgl.Part
---@return boolean
local function is_new(part)
  return not part.earlier
end

---@param event bgl.At|{ parts: bgl.Part[] }
---@param mark string
---@param group string
function Transcript:add_parts(event, mark, group)
  local first = #self.entries + 1
  for _, part in ipairs(vim.tbl_filter(is_new, event.parts)) do
    local label = ("%s %s: "):format(mark, text.line(part.title, 100))
    local is_image = part.kind == "image"
    local body = is_image and ("[%s, <CR> here opens it]"):format(part.mimeType) or part.text
    local entry = self:add(label, body, group, event)
    entry.width = #label
    if is_image then
      entry.extra_bytes = #part.data
      entry.open = function()
        open_image(part)
      end
    end
  end
  if #event.parts == 0 then
    self:add(mark .. " ", "(no values)", group, event)
  end
  self.entries[first].note = node_name(event)
end

---Adds a step of an explanation. <CR> goes to the node under the cursor, or else to the one to look at next.
---@param step bgl.Step
---@return bgl.Entry
function Transcript:add_step(step)
  local entry = self:add("· " .. ("  "):rep(math.min(step.indent, 8)), text.line(step.text), "BglNote")
  local encoding = self.encoding
  entry.open = function()
    local column, chosen = vim.fn.col("."), step.links[#step.links]
    for _, link in ipairs(step.links) do
      local first, last = entry.lines[1]:find(link.text, 1, true)
      chosen = first and first <= column and column <= last and link or chosen
    end
    if chosen and chosen.location then
      window.reveal(chosen.location, encoding)
    end
  end
  return entry
end

---Adds how a run ended. The summary leads to the node that it names, and the line of the node that failed to its code.
---@param event bgl.Event
function Transcript:add_end(event)
  local summary = self:add("", event.summary, end_groups[event.reason] or "BglWarning", event)
  local failed = { summary }
  for index, step in ipairs(event.steps or {}) do
    local entry = self:add_step(step)
    if event.reason == "error" and index == #event.steps then
      table.insert(failed, entry)
    elseif event.reason == "error" and event.summary:find(step.links[1].text, 1, true) then
      summary.open, failed = entry.open, {}
    end
  end
  for _, entry in ipairs(event.open and event.location and failed or {}) do
    entry.open = function()
      require("bgl.commands").execute(vim.uri_to_bufnr(event.location.uri), event.open)
    end
  end
end

---@param delta bgl.Event
function Transcript:add_delta(delta)
  if delta.reset then
    self.draft = nil
  elseif self.draft and self.draft.is_whole then
    self:keep_draft()
  end
  local draft = self.draft or { at = delta, pieces = {}, tail = "" }
  table.insert(draft.pieces, delta.text)
  draft.tail, draft.is_whole = draft.tail .. delta.text, delta.last
  if #draft.tail > max_tail_bytes then
    local start = #draft.tail - max_tail_bytes
    draft.tail = "…" .. draft.tail:sub(start + vim.str_utf_start(draft.tail, start + 1) + 1)
  end
  self.draft = draft
end

---@param next? bgl.Part[] what follows; an answer that is still growing stays below that
function Transcript:keep_draft(next)
  local draft = self.draft
  if not draft or next and not draft.is_whole then
    return
  end
  self.draft = nil
  local answer = vim.trim(table.concat(draft.pieces))
  local is_repeated = vim.iter(next or {}):any(function(part)
    return part.text:find(answer, 1, true) ~= nil
  end)
  if answer ~= "" and not is_repeated then
    self:add("~ ", answer, "BglNote", draft.at).note = node_name(draft.at)
  end
end

---Shows what a question is about.
---@param form bgl.InputRequest
function Transcript:add_wired(form)
  self:keep_draft(form.wired)
  self:add_parts(vim.tbl_extend("force", form, { parts = form.wired }), "?", "BglInput")
end

---@param message string
---@param group string
function Transcript:add_message(message, group)
  self:add("· ", text.line(message), group)
end

function Transcript:add_gap()
  self:add("", "", "BglNote")
end

---@param event bgl.Event
function Transcript:add_event(event)
  if event.event == "delta" then
    self:add_delta(event)
  elseif event.event == "input" then
    self:keep_draft(event.parts)
    self:add_gap()
    self:add_parts(event, ">", "BglInput")
  elseif event.event == "output" then
    self:keep_draft(event.parts)
    self:add_parts(event, "<", "BglOutput")
  elseif event.event == "log" then
    local label = ("· %s: "):format(text.line(event.level))
    self:add(label, event.text, log_groups[event.level] or "BglNote", event).note = node_name(event)
  elseif event.event == "end" then
    self:keep_draft()
    self:add_gap()
    self:add_end(event)
    for _, failure in ipairs(event.case and event.case.failures or {}) do
      self:add("The case failed: ", failure.message, "BglError", { location = failure.location })
    end
    if event.resend then
      self:add("· ", ("<CR> here: %s. It may then be done twice."):format(event.resend.title), "BglWarning").open = function()
        self.execute(event.resend)
      end
    elseif event.goOn then
      self:add("· ", "c goes on, with the answers and replies so far.", "BglNote")
    end
    for _, name in ipairs(event.rejected or {}) do
      self:add("· ", ("The service rejected %s: r runs again, and asks for a new value."):format(name), "BglWarning")
    end
  end
end

---@param batch bgl.RunEvents
function Transcript:add_batch(batch)
  for _, kind in ipairs({ "outputs", "logs" }) do
    local count = (batch.dropped or {})[kind]
    if count then
      self:add("· ", ("%s left out: %d"):format(kind, count), "BglWarning")
    end
  end
  for _, event in ipairs(batch.events) do
    self:add_event(event)
  end
end

---Gives an output what has been added, and the answer that is growing.
---@param output bgl.Output
function Transcript:show_in(output)
  local entries, draft = self.entries, self.draft
  self.entries = {}
  if draft and draft.tail ~= "" then
    self:add("~ ", draft.tail, "BglNote", draft.at).note = node_name(draft.at)
  end
  output:append(entries, self.entries[1])
  self.entries = {}
end

---@param encoding "utf-8"|"utf-16"|"utf-32"
---@param execute fun(command: lsp.Command)
---@return bgl.Transcript
function Transcript.new(encoding, execute)
  return setmetatable({ entries = {}, encoding = encoding, execute = execute }, Transcript)
end

return Transcript
