-- :checkhealth bgl
local M = {}

local function check_program()
  local program, problem = require("bgl.server").find()
  if not program then
    return vim.health.error(assert(problem), "Put bglls on PATH, or set vim.g.bglls_path to it. Then run :BglRestart.")
  end
  local ran, result = pcall(function()
    return vim.system({ program, "--version" }, { text = true }):wait(30000)
  end)
  if ran and result.code == 0 and vim.startswith(result.stdout or "", "bglls") then
    vim.health.ok(("%s, at %s"):format(vim.trim(result.stdout), program))
  else
    vim.health.error(("%s does not answer --version as bglls does"):format(program), "Use the build for this system.")
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = "bglls" })
  if #clients == 0 then
    vim.health.info("No server is running. It starts with the first board.")
  end
  for _, client in ipairs(clients) do
    local root, count = client.root_dir or "files outside a project", vim.tbl_count(client.attached_buffers)
    if client.handlers["bgl/input"] then
      vim.health.ok(("A server is running for %s, with %d open"):format(root, count))
    else
      vim.health.warn(("Something else started a server for %s"):format(root), "Remove vim.lsp.enable('bglls').")
    end
  end
  vim.health.info("The server's faults are logged in " .. vim.lsp.log.get_filename())
end

function M.check()
  vim.health.start("BGL")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  if not vim.g.loaded_bgl then
    vim.health.warn("plugin/bgl.lua has not run", "After adding to 'runtimepath' late, run :runtime plugin/bgl.lua")
  end
  check_program()
  check_clients()
end

return M
