-- Does as a person would in AGENTS.md, and writes what it saw as JSON. The manual's init.lua has been read by now.
local seen = {}

local function await(what, is_done)
  assert(vim.wait(60000, is_done, 20), "Neovim never saw " .. what)
end

local function lines() return vim.api.nvim_buf_get_lines(0, 0, -1, false) end

local function press(keys) vim.api.nvim_feedkeys(vim.keycode(keys), "mx", false) end

--- Presses some keys, and takes the item of their menu that has some words.
local function choose(keys, words)
  local offered
  vim.ui.select = function(items, options, on_choice)
    offered = vim.tbl_map(options.format_item, items)
    local at = vim.iter(ipairs(offered)):find(function(_, title) return title:find(words, 1, true) end)
    on_choice(items[at], at)
  end
  press(keys)
  await("a menu with " .. words, function() return offered ~= nil end)
  return offered
end

local function has_lens(words)
  return vim.iter(vim.lsp.codelens.get({ bufnr = 0 })):any(function(found) return found.lens.command.title:find(words, 1, true) end)
end

local function run()
  vim.lsp.config("freshet", { on_exit = function(code, signal) seen.exit = { code, signal } end })
  vim.cmd.edit("AGENTS.md")
  await("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local client = vim.lsp.get_clients({ name = "freshet" })[1]
  local diagnostic = vim.diagnostic.get(0)[1]
  seen.message = diagnostic.message
  seen.underlined = lines()[diagnostic.lnum + 1]:sub(diagnostic.col + 1, diagnostic.end_col)

  press("]d")
  local only_imports = vim.lsp.util.make_range_params(0, client.offset_encoding)
  only_imports.context = { diagnostics = {}, only = { "source.organizeImports" } }
  seen.actionsOfAnotherKind = #client:request_sync("textDocument/codeAction", only_imports, 60000).result
  seen.actions = choose("gra", "Flag for repair")
  await("the task's lens", function() return has_lens("Mark applied") end)

  choose("gra", "Use the new path")
  await("the diagnostic go", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd.write()
  seen.fixed = lines()[3]
  press("gg")
  choose("grx", "Mark applied")
  await("the lens go", function() return not has_lens("Mark applied") end)

  -- A file manager does this.
  local rename = { files = { { oldUri = vim.uri_from_fname(vim.fn.fnamemodify("src/auth", ":p:h")) } } }
  rename.files[1].newUri = rename.files[1].oldUri:gsub("auth$", "login")
  vim.lsp.handlers["window/showMessageRequest"] = function(_, params)
    seen.question = params.message
    return params.actions[#params.actions]
  end
  assert(vim.uv.fs_rename("src/auth", "src/login"))
  client:notify("workspace/didRenameFiles", rename)
  await("the new path", function() return lines()[3] ~= seen.fixed end)
  seen.renamed = lines()[3]

  client:stop()
  await("the server exit", function() return seen.exit ~= nil end)
end

local is_ok, failure = pcall(run)
seen.failure = not is_ok and failure or nil
io.stdout:write(vim.json.encode(seen))
vim.cmd("quitall!")
