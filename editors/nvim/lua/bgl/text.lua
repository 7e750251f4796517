-- Keeps a board's text from acting on the editor.
local M = {}

-- Control characters, line separators and the marks that reorder text, as UTF-8.
local unsafe_characters =
  { "[%z\1-\8\11-\31\127]", "\194[\128-\159]", "\216\156", "\226\128[\142\143\168-\174]", "\226\129[\166-\169]" }

---@param character string
---@return string
local function as_escape(character)
  return ("\\u%04x"):format(#character == 1 and character:byte() or vim.fn.char2nr(character))
end

---@param text string
---@return string
local function escape(text)
  for _, pattern in ipairs(unsafe_characters) do
    text = text:gsub(pattern, as_escape)
  end
  return text
end

---Splits a text into lines that hold no control character but tabs.
---@param text string
---@return string[]
function M.lines(text)
  return vim.split(escape((text:gsub("\r\n", "\n"))), "\n", { plain = true })
end

---Gives a text as one line of at most `limit` characters.
---@param text string
---@param limit? integer
---@return string
function M.line(text, limit)
  limit = limit or 1000
  local line = escape((text:gsub("[\t\r\n]+", " ")))
  if vim.fn.strchars(line) <= limit then
    return line
  end
  return vim.fn.strcharpart(line, 0, limit - 1) .. "…"
end

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify("BGL: " .. M.line(message), level or vim.log.levels.WARN)
end

return M
