-- What a run asks the user: inputs, secrets and hosts.
local text = require("bgl.text")

local M = {}

-- A longer pre-fill would scroll the screen.
local max_prefill = 200

local takes_lines = { multiline = true, llm = true, json = true }

---Neovim logs replies at the levels below "info", and sends this one before it runs anything scheduled.
local function keep_reply_out_of_log()
  local level = vim.lsp.log.get_level()
  if level < vim.log.levels.INFO then
    vim.lsp.log.set_level(vim.log.levels.INFO)
    vim.schedule(function()
      vim.lsp.log.set_level(level)
    end)
  end
end

---@param dialog bgl.Dialog
---@param field bgl.Field
---@param title string
---@return string?
local function choose(dialog, field, title)
  local options = {}
  local function offer(label, value)
    table.insert(options, value == field.text and 1 or #options + 1, { label, value })
  end
  for _, choice in ipairs(field.choices) do
    offer(choice, choice)
  end
  if not field.required then
    offer("(no value)", "")
  end
  return dialog:select(title .. ":", options)
end

---@param dialog bgl.Dialog
---@param field bgl.Field
---@return string?
local function ask_field(dialog, field)
  local title = text.line(field.title, 60)
  if field.password then
    return dialog:secret(title .. ": ")
  end
  if field.choices and #field.choices > 0 then
    return choose(dialog, field, title)
  end
  local is_json = field.kind == "json"
  local filetype = is_json and "json" or "text"
  if text.line(field.text, max_prefill) ~= field.text then
    return dialog:edit(title, field.text, filetype, false)
  end
  if not takes_lines[field.kind] then
    return dialog:input(title .. ": ", field.text)
  end
  local typed = dialog:input(("%s (%s\\ adds lines): "):format(title, is_json and "JSON; " or ""), field.text)
  if typed and vim.endswith(typed, "\\") then
    return dialog:edit(title, typed == "\\" and "" or typed:sub(1, -2) .. "\n", filetype, true)
  end
  return typed
end

---@param dialog bgl.Dialog
---@param form bgl.InputRequest
---@return bgl.InputAnswer?
function M.input(dialog, form)
  if form.wired and form.wired[1] and not form.problem then
    dialog.run:show_wired(form)
  end
  local texts, wrong = vim.empty_dict(), {}
  for _, field in ipairs(form.fields) do
    texts[field.name] = field.text
    -- A form that was refused comes back without its passwords.
    if field.problem or form.problem and field.password then
      table.insert(wrong, field)
    end
    if field.problem then
      dialog.run:add_message(("%s: %s"):format(field.title, field.problem), "BglWarning")
    end
  end
  if form.problem and #wrong == 0 then
    dialog.run:add_message(form.problem, "BglWarning")
  end

  for _, field in ipairs(#wrong > 0 and wrong or form.fields) do
    local description = field.description or form.description
    dialog:announce(description and ("%s (%s)"):format(field.title, description) or field.title)
    texts[field.name] = ask_field(dialog, field)
    if not texts[field.name] then
      return nil
    end
  end
  if #form.fields == 0 then
    dialog:announce(form.title)
    return dialog:select(form.title .. " takes no values:", { { "Go on", { texts = texts } }, { "Stop" } })
  end
  keep_reply_out_of_log()
  return { texts = texts }
end

-- In the two menus below, refusing comes first, so that a stray Enter in a picker grants nothing.

---@param dialog bgl.Dialog
---@param request bgl.SecretRequest
---@return bgl.SecretAnswer?
function M.secret(dialog, request)
  dialog:announce("the secret " .. request.name)
  local options = {
    { "Refuse" },
    { "Type it, for this run", {} },
    { "Type it, for every board until Neovim exits", { remember = true } },
  }
  if request.inEnvironment then
    vim.list_extend(options, {
      { "Take it from the environment, for this run", { fromEnvironment = true } },
      { "Take it from the environment, for every board until Neovim exits", { fromEnvironment = true, remember = true } },
    })
  end
  local grant = dialog:select(request.message, options)
  if not grant or grant.fromEnvironment then
    return grant
  end
  local value = vim.trim(dialog:secret(text.line(request.name, 60) .. ": ") or "")
  keep_reply_out_of_log()
  return value ~= "" and { value = value, remember = grant.remember } or nil
end

---@param dialog bgl.Dialog
---@param request bgl.HostRequest
---@return bgl.HostAnswer?
function M.host(dialog, request)
  local verb = request.trust and "Trust its boards" or "Allow"
  dialog:announce((request.trust and "trust in the boards of " or "permission to reach ") .. request.host)
  return dialog:select(request.message, {
    { "Refuse" },
    { verb .. " for this run", { allow = true } },
    { verb .. " for every board until Neovim exits", { allow = true, remember = true } },
  })
end

return M
