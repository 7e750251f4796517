-- The boards that the tests open.
local M = {}

M.greeting = [[
{
  "nodes": [
    { "id": "ask", "type": "input", "metadata": { "tags": ["start"] },
      "configuration": { "schema": { "properties": { "who": { "type": "string", "title": "Name", "default": "World" } } } } },
    { "id": "greet", "type": "runJavascript",
      "configuration": { "code": "({ who }) => { console.log('greeting'); return `Hello, ${who}!`; }" } },
    { "id": "say", "type": "output" }
  ],
  "edges": [
    { "from": "ask", "out": "who", "to": "greet", "in": "who" },
    { "from": "greet", "out": "result", "to": "say", "in": "text" }
  ]
}]]

M.chat = [[
{
  "nodes": [
    { "id": "listen", "type": "input", "metadata": { "tags": ["start"] },
      "configuration": { "schema": { "properties": { "said": { "type": "object", "title": "You", "behavior": ["llm-content"] } } } } },
    { "id": "think", "type": "runJavascript",
      "configuration": { "code": "({ said }) => ({ role: 'model', parts: [{ text: 'I heard ' + said.parts[0].text }] })" } },
    { "id": "say", "type": "output" }
  ],
  "edges": [
    { "from": "listen", "out": "said", "to": "think", "in": "said" },
    { "from": "think", "out": "result", "to": "say", "in": "Bot" },
    { "from": "say", "to": "listen" }
  ]
}]]

M.labels = [[
{
  "nodes": [
    { "id": "dawn", "type": "passthrough", "configuration": { "text": "Good morning" }, "metadata": { "tags": ["start"] } },
    { "id": "dusk", "type": "passthrough", "configuration": { "text": "Good night" },
      "metadata": { "tags": [{ "type": "start", "label": "very late" }] } },
    { "id": "say", "type": "output" }
  ],
  "edges": [{ "from": "dawn", "out": "*", "to": "say" }, { "from": "dusk", "out": "*", "to": "say" }]
}]]

M.endless = [[
{
  "nodes": [
    { "id": "tick", "type": "runJavascript", "configuration": { "code": "() => 'line\\n'.repeat(50)" }, "metadata": { "tags": ["start"] } },
    { "id": "tock", "type": "output" }
  ],
  "edges": [{ "from": "tick", "out": "result", "to": "tock", "in": "text" }, { "from": "tock", "to": "tick" }]
}]]

M.stalling = [[
{
  "nodes": [
    { "id": "half", "type": "passthrough", "configuration": { "a": 1 } },
    { "id": "join", "type": "output" },
    { "id": "say", "type": "output" }
  ],
  "edges": [
    { "from": "half", "out": "a", "to": "join", "in": "a" },
    { "from": "half", "out": "b", "to": "join", "in": "b" },
    { "from": "half", "out": "a", "to": "say", "in": "text" }
  ]
}]]

M.secret = [[
{
  "nodes": [
    { "id": "vault", "type": "secrets", "configuration": { "keys": ["TEA_KEY"] } },
    { "id": "use", "type": "runJavascript", "configuration": { "code": "({ key }) => `${key} has ${key.length} characters`" } },
    { "id": "say", "type": "output" }
  ],
  "edges": [
    { "from": "vault", "out": "TEA_KEY", "to": "use", "in": "key" },
    { "from": "use", "out": "result", "to": "say", "in": "text" }
  ]
}]]

---A board that shows what one node gives.
---@param component string
---@param configuration table
---@return string
function M.showing(component, configuration)
  return ([[
{
  "nodes": [
    { "id": "show", "type": "output" },
    { "id": "work", "type": "%s", "configuration": %s }
  ],
  "edges": [{ "from": "work", "out": "*", "to": "show" }]
}]]):format(component, vim.json.encode(configuration))
end

---@param code string
---@return string
function M.script(code)
  return M.showing("runJavascript", { code = code })
end

---A board that shows the answer to an input with one port.
---@param port table its schema
---@return string
function M.asking(port)
  return M.showing("input", { schema = { type = "object", properties = { value = port } } })
end

return M
