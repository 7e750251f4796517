if vim.g.loaded_bgl or vim.fn.has("nvim-0.11") == 0 then
  return
end
vim.g.loaded_bgl = true

vim.filetype.add({ extension = { jsonata = "jsonata" } })

---@param buf integer
local function attach_if_board(buf)
  if vim.fs.normalize(vim.api.nvim_buf_get_name(buf)):find("/bglls/strings/[^/]+/[^/]+$") then
    require("bgl.strings").resume(buf)
  elseif vim.bo[buf].filetype == "json" or vim.bo[buf].filetype == "jsonc" then
    require("bgl.server").attach_if_board(buf)
  end
end

-- A write may have turned other JSON into a board.
vim.api.nvim_create_autocmd({ "FileType", "BufWritePost" }, {
  group = vim.api.nvim_create_augroup("bgl", {}),
  desc = "Attach bglls to boards",
  callback = function(event)
    attach_if_board(event.buf)
  end,
})

---@param typed string
---@return string[]
local function labels(typed)
  return require("bgl.commands").labels(typed)
end

vim.api.nvim_create_user_command("BglRun", function(command)
  require("bgl.commands").start("bgl.run", command.args)
end, { nargs = "?", complete = labels, desc = "Run the board, from a start label if one is given" })

vim.api.nvim_create_user_command("BglInvoke", function(command)
  require("bgl.commands").start("bgl.invoke", command.args)
end, { nargs = "?", complete = labels, desc = "Invoke the board, from a start label if one is given" })

vim.api.nvim_create_user_command("BglEdit", function()
  require("bgl.commands").edit()
end, { desc = "Open the string under the cursor as a buffer" })

vim.api.nvim_create_user_command("BglStop", function()
  require("bgl.commands").stop()
end, { desc = "Stop this board's runs, or all runs if it has none" })

vim.api.nvim_create_user_command("BglGoOn", function()
  require("bgl.commands").go_on()
end, { desc = "Go on with a run that failed or was stopped, on the current text" })

vim.api.nvim_create_user_command("BglOutput", function()
  require("bgl.commands").output()
end, { desc = "Show the output of a run" })

vim.api.nvim_create_user_command("BglTrace", function()
  require("bgl.commands").trace()
end, { desc = "Show the visits of the last run, with their values" })

vim.api.nvim_create_user_command("BglTest", function(command)
  require("bgl.testing").test(command.args, command.bang)
end, { nargs = "?", bang = true, desc = "Run this file's tests, one case, or all; with ! update their outputs" })

vim.api.nvim_create_user_command("BglSaveTest", function(command)
  require("bgl.testing").save(command.args)
end, { nargs = "?", desc = "Save the last run as a test, under a name if one is given" })

vim.api.nvim_create_user_command("BglRestart", function()
  require("bgl.server").restart()
end, { desc = "Restart bglls, which ends its runs and forgets its grants" })

-- A plug-in manager may load this after the first files.
for _, buf in ipairs(vim.api.nvim_list_bufs()) do
  attach_if_board(buf)
end
