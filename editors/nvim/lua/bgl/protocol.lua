---@meta _
-- Generated from lsp/internal/custom: go test ./lsp/internal/custom -update

---DocumentKind says whether an open document is a board.
---@class bgl.DocumentKind
---@field uri lsp.DocumentUri
---@field board boolean

---BoardParams names the board that a request is about.
---@class bgl.BoardParams
---@field uri lsp.DocumentUri
---@field position? lsp.Position # the cursor

---Target is a graph and a label that can be run.
---@class bgl.Target
---@field graph string # a pointer
---@field title string # the graph's name for a menu
---@field start string # the label
---@field range lsp.Range # where its lenses are
---@field current boolean # this is the innermost graph around `position`; without one, the file's first graph

---Graphs describes a file for a preview.
---@class bgl.Graphs
---@field version integer
---@field graphs bgl.Graph[] # empty if the file is not a board

---Graph is one board of a file.
---@class bgl.Graph
---@field pointer string
---@field title string
---@field range lsp.Range
---@field nodes bgl.GraphNode[]
---@field wires bgl.GraphWire[]
---@field findings bgl.Finding[] # those that are on no node or wire
---@field comments? bgl.GraphComment[]
---@field readOnly? string # why it cannot be edited
---@field tooLarge? string # why it should not be drawn; its nodes then have no `ports`

---GraphNode is a node of a Graph.
---@class bgl.GraphNode
---@field id string # unique in `nodes`: of two nodes with one id, the one that runs is listed
---@field type string
---@field title? string
---@field pointer string
---@field range lsp.Range # the whole node
---@field selection lsp.Range # its id, where a click should lead
---@field entries bgl.EntryPoint[]
---@field calls? bgl.Callee[] # the boards that it runs, or is given, by its type or configuration
---@field findings bgl.Finding[]
---@field tags? string[] # the labels of its start tags
---@field at? bgl.Point # where its author put it
---@field ports? bgl.NodePorts

---EntryPoint says that runs with a label start at a node.
---@class bgl.EntryPoint
---@field label string
---@field order integer # counts from 1

---Callee is a board or a module that a node names.
---@class bgl.Callee
---@field name string # short, for a person
---@field location? lsp.Location # absent if it is remote, or cannot be found
---@field graph? string # its pointer in that file; absent for a module, which has only its code to show

---Finding is an error or a warning.
---@class bgl.Finding
---@field rule string
---@field severity "error"|"warning"
---@field message string
---@field range lsp.Range
---@field fixes? string[] # the titles of its quick fixes

---Point is a top left corner, as `metadata.visual` gives it.
---@class bgl.Point
---@field x number
---@field y number

---NodePorts is what a node takes and gives. A wire may name further ports.
---@class bgl.NodePorts
---@field doc? string # of a built-in component, in Markdown
---@field inputs bgl.NodePort[] # with whatever else is configured
---@field outputs bgl.NodePort[]
---@field takesAny? boolean # it has a use for inputs of any name
---@field givesAny? boolean

---NodePort is an input or an output of a node.
---@class bgl.NodePort
---@field name string
---@field shape string # as a TypeScript type
---@field kinds? string[] # the JSON types that it takes or gives; absent for all
---@field doc? string
---@field required? boolean
---@field wanted? boolean # the node is meant to get it by wire
---@field holds? "script"|"text"|"ports"
---@field choices? string[] # the usual strings
---@field default? string
---@field value? bgl.Configured

---Configured is a value in a node's configuration.
---@class bgl.Configured
---@field kind string # its JSON type
---@field text string # a string's content, or else JSON as it is written
---@field cut? boolean # `text` is only the start
---@field texts? string[] # Texts are the JSON pointers of the first long strings that it is or holds, for `bgl.openString`.

---GraphWire is a wire of a Graph. Its ends may name nodes that do not exist.
---@class bgl.GraphWire: bgl.Wire
---@field pointer string
---@field range lsp.Range
---@field findings bgl.Finding[]

---Wire is what an item of `edges` says.
---@class bgl.Wire
---@field from string
---@field to string
---@field out? string
---@field in? string
---@field optional? boolean
---@field constant? boolean

---GraphComment is an item of a graph's `metadata.comments`.
---@class bgl.GraphComment
---@field text string
---@field range lsp.Range
---@field at? bgl.Point

---DebugTarget holds the launch arguments of a Debug lens.
---@class bgl.DebugTarget
---@field program string # a URI
---@field graph? string # a pointer
---@field start? string # a label
---@field case? string # the name of a case, where `program` is a test file

---StartDebugging says what to debug.
---@class bgl.StartDebugging
---@field launch any # the arguments of the launch request

---DebugMessage is a message of the Debug Adapter Protocol.
---@class bgl.DebugMessage
---@field session integer # the client's number for the session
---@field message? string # JSON text; the client leaves it out to say that the session is over

---GraphEdit is an operation on a graph.
---@class bgl.GraphEdit: bgl.GraphParams
---@field version integer # of the text that the user saw
---@field operation bgl.Operation
---@field finding? lsp.Range # for a fix, the range of its finding

---GraphParams names one graph of a file.
---@class bgl.GraphParams
---@field uri lsp.DocumentUri
---@field graph string # a pointer

---Operation is one change to a graph. Each field says which kinds use it.
---@class bgl.Operation
---@field kind bgl.Kind
---@field nodes? string[] # ids: any number for remove, duplicate and extract; one for set, start and rename, and for insert without `type`
---@field wires? integer[] # indexes of the graph's wires: any number for remove; one for rewire and insert
---@field wire? bgl.Wire # connect, rewire: the wire as it is to be. add: a loose wire, whose end without an id joins the new node
---@field type? string # add, insert: the type of a new node
---@field board? string # add, insert: the board that the new node invokes
---@field at? bgl.Point # add, insert, paste, duplicate: written only where most nodes have a position
---@field name? string # rename: the id. extract: the subgraph's. start: the label to add. fix: its title
---@field old? string # start: the label to take away
---@field port? string[] # rename: a key of the configuration and a port that its schema declares, to rename in place of the node
---@field text? string # paste: a board's text
---@field settings? bgl.Setting[] # set
---@field places? bgl.Placement[] # move

---Kind is what an Operation does.
---@alias bgl.Kind "add"|"insert"|"connect"|"rewire"|"remove"|"paste"|"duplicate"|"set"|"start"|"move"|"extract"|"rename"|"fix"

---Setting is a value within a node.
---@class bgl.Setting
---@field path string[] # the keys that lead to it, from "configuration" or "metadata" on
---@field json? string # absent to remove it

---Placement is where a node or a comment is to be.
---@class bgl.Placement
---@field node? string # an id
---@field comment? integer # an index of `metadata.comments`, in place of a node
---@field at bgl.Point

---GraphEdited says that the edit was made.
---@class bgl.GraphEdited
---@field added string[] # the ids of the new nodes

---NodeTypesParams asks for all node types, or for those that fit a wire.
---@class bgl.NodeTypesParams: bgl.GraphParams
---@field wire? bgl.Wire # its loose end has no id

---NodeType is something that can be added to a graph.
---@class bgl.NodeType
---@field type string
---@field board? string # the file that such a node invokes
---@field source "component"|"kit"|"subgraph"|"board"
---@field title? string
---@field doc string # Markdown
---@field port? string # the one that the loose wire would join

---CopyParams names nodes by their ids.
---@class bgl.CopyParams: bgl.GraphParams
---@field nodes string[]

---InputRequest is a form to fill in.
---@class bgl.InputRequest: bgl.At
---@field run integer
---@field title string
---@field description? string
---@field fields bgl.Field[]
---@field wired? bgl.Part[] # the values that were wired into the input; show them, since the answer may approve them
---@field problem? string # what was wrong with the last answer
---@field repeated? boolean # this run has asked for these fields before

---At names the node that an event or a request is about.
---@class bgl.At
---@field node? string # its id
---@field nodeTitle? string # its title, if a local file gives it one
---@field path? string[] # node ids from the top board down to it
---@field pointer? string # the node in the file of `location`; equal to a GraphNode's
---@field location? lsp.Location # its id in the text that runs; absent in a remote board, and its caller's in a computed one

---Field is one question of a form.
---@class bgl.Field
---@field name string # the key in `texts`
---@field title string
---@field description? string
---@field kind "text"|"multiline"|"llm"|"number"|"boolean"|"choice"|"json"
---@field choices? string[] # for "choice" and "boolean"
---@field required boolean
---@field password? boolean # hide it as it is typed, and keep it nowhere
---@field message? boolean # it takes a chat's next message, so Enter should not send the form while all such are empty
---@field text string # the pre-fill: the last answer, else the default, else the first example
---@field problem? string # what was wrong with this field

---Part is a piece of a port's value, ready to show.
---@class bgl.Part
---@field port string
---@field title string # the port's title or name, with the speaker where the value is a conversation
---@field kind bgl.PartKind
---@field text string # a string, a model's text, or any other value as indented JSON
---@field mimeType? string # an image's
---@field data? string # an image, in base64
---@field markdown? boolean # the text is meant to be read as Markdown
---@field turn? integer # in a model's content, the turn that holds the part, from 1
---@field speaker? string # that turn's role
---@field earlier? boolean # the run has shown that turn before

---PartKind tells how a part is shown.
---@alias bgl.PartKind "text"|"json"|"image"

---InputAnswer holds what was typed, by field name.
---@class bgl.InputAnswer
---@field texts table<string, string>

---SecretRequest asks for a secret.
---@class bgl.SecretRequest: bgl.At
---@field run integer
---@field name string
---@field inEnvironment boolean # the server's environment has a variable of that name
---@field rejected? boolean # a service rejected the value that was last given
---@field message string # the question, for the user

---SecretAnswer grants a secret, by its value or from the server's environment.
---@class bgl.SecretAnswer
---@field value? string
---@field fromEnvironment? boolean
---@field remember? boolean

---HostRequest asks for a grant to a host.
---@class bgl.HostRequest: bgl.At
---@field run integer
---@field host string
---@field trust? boolean # the question is whether its boards may share a run with secrets, not whether it may be reached
---@field message string # the question, for the user

---HostAnswer grants or refuses what a HostRequest asks for.
---@class bgl.HostAnswer
---@field allow boolean
---@field remember? boolean

---Recall names a board.
---@class bgl.Recall
---@field uri lsp.DocumentUri

---Recalled is what a client keeps.
---@class bgl.Recalled
---@field answers bgl.LastAnswer[]
---@field secrets string[] # the values of the secrets that it has granted; they are masked from the run's start, and still asked for

---LastAnswer is what was last typed into a field.
---@class bgl.LastAnswer
---@field key string # opaque
---@field text string

---Remember holds a board's last answers. None is a password or holds a secret.
---@class bgl.Remember
---@field uri lsp.DocumentUri
---@field answers bgl.LastAnswer[]

---Argument is the one argument of a command.
---@class bgl.Argument
---@field uri lsp.DocumentUri
---@field start? string # a label
---@field graph? string # a pointer
---@field inputs? any[] # the answers; even an empty list means that the run never asks
---@field detach? boolean # without `inputs`, the reply is null, as soon as the run has started
---@field run? integer # the run to stop or to go on with, or the one that made `visit`
---@field visit? integer # the visit to make again
---@field resend? boolean # in going on, send the request that the run refused, though it may be done twice

---Reply is how a run ended.
---@class bgl.Reply
---@field reason "done"|"stalled"|"waiting"|"error"|"cancelled"|"step-limit"|"timeout"
---@field outputs bgl.Output[]
---@field message? string
---@field reused? integer # how many replies of the earlier run it used in going on

---Output is one output of a Reply.
---@class bgl.Output
---@field node string
---@field values any

---Trust says whether boards may be run.
---@class bgl.Trust
---@field trusted boolean

---RunStarted announces a run.
---@class bgl.RunStarted
---@field run integer # unique while the server lives
---@field uri lsp.DocumentUri
---@field mode "run"|"invoke"
---@field start string
---@field graph string
---@field title string # such as `Run chat.bgl.json`
---@field again lsp.Command # execute this to run again
---@field goesOnWith? integer # the earlier run, whose `goOn` and `resend` are now void

---RunEvents is a batch of what a run did.
---@class bgl.RunEvents
---@field run integer
---@field events bgl.Event[] # in the order in which they happened
---@field dropped? bgl.Dropped

---Event is something that a run did. The comments say which kinds have each field.
---@class bgl.Event: bgl.At
---@field event "visit"|"wait"|"pause"|"input"|"output"|"log"|"delta"|"end"
---@field visit? integer # visit: its number in the run, from 1
---@field callers? bgl.At[] # pause, where the debugger has stopped the run: the rest of the path, innermost first
---@field values? any # input, output: the raw values
---@field parts? bgl.Part[] # input, output: how to show them
---@field level? "log"|"info"|"warn"|"error"|"debug" # log
---@field text? string # log; wait: what the node waits for, such as `a reply from example.com`, or "" when the wait is over; delta: more of a model's answer
---@field reset? boolean # delta: the latest answer is withdrawn
---@field last? boolean # delta: that answer grows no more, so further text begins another
---@field reason? "done"|"stalled"|"waiting"|"error"|"cancelled"|"step-limit"|"timeout" # end
---@field summary? string # end: a sentence for the user, the cause included
---@field message? string # end: the cause of an "error", for which `At` is the node that failed
---@field open? lsp.Command # end: opens the script or module that failed, at the line
---@field steps? bgl.Step[] # end: from the top board down to an "error", or from each stall back to its cause
---@field stalled? bgl.Stalled[] # end
---@field rejected? string[] # end: the names of the secrets that a service rejected
---@field saveable? boolean # end: `bgl.saveTest` can make a case of the run
---@field case? bgl.TestResult # end: the verdict, where a test's case was debugged
---@field goOn? lsp.Command # end: goes on with a run that failed or was stopped
---@field resend? lsp.Command # end: does so too, and sends what the run refused: a request that may be done twice; never make it a default

---Step is one line of an explanation.
---@class bgl.Step
---@field text string
---@field indent integer
---@field links bgl.Link[] # in the order of the text; the last is the node to look at next

---Link is a node that a Step names.
---@class bgl.Link: bgl.At
---@field text string # how the step's text spells it

---Stalled is a node that never got all its ports.
---@class bgl.Stalled: bgl.At
---@field waitingFor string[]

---TestResult is how one case went.
---@class bgl.TestResult
---@field uri lsp.DocumentUri
---@field name string
---@field seconds number
---@field failures bgl.TestFailure[] # empty if it passed

---TestFailure is one thing that is wrong, at its place in a test file.
---@class bgl.TestFailure
---@field location lsp.Location
---@field message string
---@field expected? string # the outputs as JSON text, where they differ
---@field actual? string

---Dropped counts the events left out since the last batch.
---@class bgl.Dropped
---@field visits? integer
---@field outputs? integer
---@field logs? integer

---StringParams names a place in a string: by `position`, or by `pointer` and `line`.
---@class bgl.StringParams
---@field uri lsp.DocumentUri
---@field position? lsp.Position # in the board
---@field pointer? string # the string's JSON pointer
---@field line? integer # in the string's own text, from one

---StringDocument is a file that stands for a string of a board.
---@class bgl.StringDocument
---@field uri lsp.DocumentUri
---@field board lsp.DocumentUri
---@field position lsp.Position # where the cursor goes

---AwaitString names the document that was saved.
---@class bgl.AwaitString
---@field uri lsp.DocumentUri

---TestSelection names cases to run.
---@class bgl.TestSelection
---@field uri lsp.DocumentUri # a test file, or a board for the test files that name it
---@field cases? string[] # names; without it, all
---@field detach? boolean # the reply to `bgl.test` does not wait for the cases

---SaveTest names a run.
---@class bgl.SaveTest
---@field run integer
---@field name? string # of the case; without it, the case is named after its first answer

---ListTests says which files to list.
---@class bgl.ListTests
---@field uri? lsp.DocumentUri # a test file; without it, all

---TestFile lists the cases of a file.
---@class bgl.TestFile
---@field uri lsp.DocumentUri
---@field cases bgl.TestCase[]

---TestCase is a case with its place.
---@class bgl.TestCase
---@field name string
---@field range lsp.Range

---RunTests says what to run.
---@class bgl.RunTests
---@field files? bgl.TestSelection[] # without it, all in the workspace
---@field update? boolean # rewrites the expected outputs that differ, in files that are saved
---@field coverage? boolean # asks for the report's `coverage`
---@field id? integer # the client's number for this request

---TestReport is how cases went.
---@class bgl.TestReport
---@field summary string
---@field results bgl.TestResult[]
---@field problems bgl.TestFailure[] # what kept the cases of a file from running, or its outputs from being written
---@field coverage bgl.FileCoverage[]

---FileCoverage has the counts of a board's file.
---@class bgl.FileCoverage
---@field uri lsp.DocumentUri
---@field nodes bgl.NodeCoverage[]

---NodeCoverage tells how often a node was visited.
---@class bgl.NodeCoverage
---@field range lsp.Range # of its id
---@field visits integer
---@field wires bgl.WireCoverage[] # those that leave it

---WireCoverage tells how often a wire carried a value.
---@class bgl.WireCoverage
---@field name string
---@field range lsp.Range
---@field carried integer

---CaseEnded is one result of a request that is still going on.
---@class bgl.CaseEnded
---@field id integer
---@field result bgl.TestResult

---VisitParams names a visit, by its number or as the last one of a node.
---@class bgl.VisitParams
---@field run integer
---@field visit? integer
---@field node? bgl.NodeParams

---NodeParams names a node in the current text.
---@class bgl.NodeParams
---@field uri lsp.DocumentUri
---@field graph string # a pointer
---@field id string

---VisitDetails is a visit, and those near it.
---@class bgl.VisitDetails
---@field visit? bgl.Visit # absent if there is none, or it is not kept
---@field caller? bgl.Visit # this and those below have no sections
---@field others bgl.Visit[] # the 200 nearest visits of the same node, with this one
---@field within bgl.Visit[] # the first 200 visits of the boards that it ran
---@field note? string # what is left out, and why

---Visit is one visit of a node. Secrets are masked in all of it.
---@class bgl.Visit: bgl.At
---@field number integer
---@field item? integer # its index in the innermost map or reduce
---@field time? string # such as `1.2 ms`; absent until it has ended
---@field failed? boolean
---@field preview string # its results on one line, or else its inputs
---@field sections? bgl.Section[]
---@field again? lsp.Command # runs the node again; absent if it cannot run by itself

---Section is some values of a Visit.
---@class bgl.Section
---@field name "inputs"|"results"|"facts"|"requests" # facts are a component's own, such as a model's `usage` of tokens
---@field json string # an object, laid out in lines
---@field abridged? boolean

---TraceParams names a run.
---@class bgl.TraceParams
---@field run integer

---Trace is the end of a run's visits.
---@class bgl.Trace
---@field visits bgl.Visit[] # in the order in which they began
---@field note? string # what is left out, and why
