---@meta _
-- The parts of the server's custom messages (docs/protocol.md) that the plug-in reads.

---@class bgl.Target
---@field graph string
---@field title string
---@field start string
---@field current boolean

---@class bgl.RunStarted
---@field run integer
---@field uri string
---@field title string
---@field again lsp.Command

---@class bgl.At
---@field node? string
---@field path? string[]
---@field location? lsp.Location

---@class bgl.Part
---@field title string
---@field kind "text"|"json"|"image"
---@field text string
---@field mimeType string
---@field data string

---@class bgl.Stalled: bgl.At
---@field waitingFor string[]

---@class bgl.Event: bgl.At
---@field event "visit"|"input"|"output"|"log"|"end"
---@field parts bgl.Part[]
---@field level string
---@field text string
---@field reason string
---@field summary string
---@field stalled? bgl.Stalled[]

---@class bgl.RunEvents
---@field run integer
---@field events bgl.Event[]
---@field dropped? { outputs?: integer, logs?: integer }

---@class bgl.Field
---@field name string
---@field title string
---@field description? string
---@field kind "text"|"multiline"|"llm"|"number"|"boolean"|"choice"|"json"
---@field choices? string[]
---@field required boolean
---@field text string
---@field problem? string

---@class bgl.InputRequest: bgl.At
---@field run integer
---@field title string
---@field description? string
---@field fields bgl.Field[]
---@field problem? string

---@class bgl.GrantRequest: bgl.At
---@field run integer
---@field message string

---@class bgl.SecretRequest: bgl.GrantRequest
---@field name string
---@field inEnvironment boolean

---@class bgl.HostRequest: bgl.GrantRequest
---@field host string
