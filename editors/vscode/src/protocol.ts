// Generated from lsp/internal/custom: go test ./lsp/internal/custom -update
import type { Command, DocumentUri, Location, Position, Range } from "vscode-languageclient";

export interface ClientNotifications {
  "bgl/toAdapter": { params: DebugMessage };
  "bgl/trust": { params: Trust };
}

export interface ClientRequests {
  "bgl/targets": { params: BoardParams; result: Target[] };
  "bgl/graphs": { params: BoardParams; result: Graphs };
  "bgl/nodeTypes": { params: NodeTypesParams; result: NodeType[] };
  "bgl/copyNodes": { params: CopyParams; result: string };
  "bgl/awaitString": { params: AwaitString; result: null };
  "bgl/listTests": { params: ListTests; result: TestFile[] };
  "bgl/runTests": { params: RunTests; result: TestReport };
  "bgl/visit": { params: VisitParams; result: VisitDetails };
  "bgl/trace": { params: TraceParams; result: Trace };
}

export interface Commands {
  "bgl.debug": { params: DebugTarget; result: null };
  "bgl.editGraph": { params: GraphEdit; result: GraphEdited };
  "bgl.run": { params: Argument; result: Reply };
  "bgl.invoke": { params: Argument; result: Reply };
  "bgl.goOn": { params: Argument; result: Reply };
  "bgl.stop": { params: Argument; result: null };
  "bgl.openString": { params: StringParams; result: StringDocument };
  "bgl.test": { params: TestSelection; result: null };
  "bgl.saveTest": { params: SaveTest; result: TestSelection };
  "bgl.runNode": { params: Argument; result: Reply };
  "bgl.openVisit": { params: VisitParams; result: null };
}

export interface ServerNotifications {
  "bgl/documentKind": { params: DocumentKind };
  "bgl/startDebugging": { params: StartDebugging };
  "bgl/fromAdapter": { params: DebugMessage };
  "bgl/remember": { params: Remember };
  "bgl/runStarted": { params: RunStarted };
  "bgl/runEvents": { params: RunEvents };
  "bgl/showString": { params: StringDocument };
  "bgl/reloadString": { params: StringDocument };
  "bgl/saveBoard": { params: StringDocument };
  "bgl/caseEnded": { params: CaseEnded };
  "bgl/startTests": { params: TestSelection };
}

export interface ServerRequests {
  "bgl/input": { params: InputRequest; result: InputAnswer | null };
  "bgl/secret": { params: SecretRequest; result: SecretAnswer | null };
  "bgl/host": { params: HostRequest; result: HostAnswer | null };
  "bgl/recall": { params: Recall; result: Recalled | null };
}

/** DocumentKind says whether an open document is a board. */
export interface DocumentKind {
  uri: DocumentUri;
  board: boolean;
}

/** BoardParams names the board that a request is about. */
export interface BoardParams {
  uri: DocumentUri;
  position?: Position; // the cursor
}

/** Target is a graph and a label that can be run. */
export interface Target {
  graph: string; // a pointer
  title: string; // the graph's name for a menu
  start: string; // the label
  range: Range; // where its lenses are
  current: boolean; // this is the innermost graph around `position`; without one, the file's first graph
}

/** Graphs describes a file for a preview. */
export interface Graphs {
  version: number;
  graphs: Graph[]; // empty if the file is not a board
}

/** Graph is one board of a file. */
export interface Graph {
  pointer: string;
  title: string;
  range: Range;
  nodes: GraphNode[];
  wires: GraphWire[];
  findings: Finding[]; // those that are on no node or wire
  comments?: GraphComment[];
  readOnly?: string; // why it cannot be edited
  tooLarge?: string; // why it should not be drawn; its nodes then have no `ports`
}

/** GraphNode is a node of a Graph. */
export interface GraphNode {
  id: string; // unique in `nodes`: of two nodes with one id, the one that runs is listed
  type: string;
  title?: string;
  pointer: string;
  range: Range; // the whole node
  selection: Range; // its id, where a click should lead
  entries: EntryPoint[];
  calls?: Callee[]; // the boards that it runs, or is given, by its type or configuration
  findings: Finding[];
  tags?: string[]; // the labels of its start tags
  at?: Point; // where its author put it
  ports?: NodePorts;
}

/** EntryPoint says that runs with a label start at a node. */
export interface EntryPoint {
  label: string;
  order: number; // counts from 1
}

/** Callee is a board or a module that a node names. */
export interface Callee {
  name: string; // short, for a person
  location?: Location; // absent if it is remote, or cannot be found
  graph?: string; // its pointer in that file; absent for a module, which has only its code to show
}

/** Finding is an error or a warning. */
export interface Finding {
  rule: string;
  severity: "error" | "warning";
  message: string;
  range: Range;
  fixes?: string[]; // the titles of its quick fixes
}

/** Point is a top left corner, as `metadata.visual` gives it. */
export interface Point {
  x: number;
  y: number;
}

/** NodePorts is what a node takes and gives. A wire may name further ports. */
export interface NodePorts {
  doc?: string; // of a built-in component, in Markdown
  inputs: NodePort[]; // with whatever else is configured
  outputs: NodePort[];
  takesAny?: boolean; // it has a use for inputs of any name
  givesAny?: boolean;
}

/** NodePort is an input or an output of a node. */
export interface NodePort {
  name: string;
  shape: string; // as a TypeScript type
  kinds?: string[]; // the JSON types that it takes or gives; absent for all
  doc?: string;
  required?: boolean;
  wanted?: boolean; // the node is meant to get it by wire
  holds?: "script" | "text" | "ports";
  choices?: string[]; // the usual strings
  default?: string;
  value?: Configured;
}

/** Configured is a value in a node's configuration. */
export interface Configured {
  kind: string; // its JSON type
  text: string; // a string's content, or else JSON as it is written
  cut?: boolean; // `text` is only the start
  texts?: string[]; // Texts are the JSON pointers of the first long strings that it is or holds, for `bgl.openString`.
}

/** GraphWire is a wire of a Graph. Its ends may name nodes that do not exist. */
export interface GraphWire extends Wire {
  pointer: string;
  range: Range;
  findings: Finding[];
}

/** Wire is what an item of `edges` says. */
export interface Wire {
  from: string;
  to: string;
  out?: string;
  in?: string;
  optional?: boolean;
  constant?: boolean;
}

/** GraphComment is an item of a graph's `metadata.comments`. */
export interface GraphComment {
  text: string;
  range: Range;
  at?: Point;
}

/** DebugTarget holds the launch arguments of a Debug lens. */
export interface DebugTarget {
  program: string; // a URI
  graph?: string; // a pointer
  start?: string; // a label
  case?: string; // the name of a case, where `program` is a test file
}

/** StartDebugging says what to debug. */
export interface StartDebugging {
  launch: unknown; // the arguments of the launch request
}

/** DebugMessage is a message of the Debug Adapter Protocol. */
export interface DebugMessage {
  session: number; // the client's number for the session
  message?: string; // JSON text; the client leaves it out to say that the session is over
}

/** GraphEdit is an operation on a graph. */
export interface GraphEdit extends GraphParams {
  version: number; // of the text that the user saw
  operation: Operation;
  finding?: Range; // for a fix, the range of its finding
}

/** GraphParams names one graph of a file. */
export interface GraphParams {
  uri: DocumentUri;
  graph: string; // a pointer
}

/** Operation is one change to a graph. Each field says which kinds use it. */
export interface Operation {
  kind: Kind;
  nodes?: string[]; // ids: any number for remove, duplicate and extract; one for set, start and rename, and for insert without `type`
  wires?: number[]; // indexes of the graph's wires: any number for remove; one for rewire and insert
  wire?: Wire; // connect, rewire: the wire as it is to be. add: a loose wire, whose end without an id joins the new node
  type?: string; // add, insert: the type of a new node
  board?: string; // add, insert: the board that the new node invokes
  at?: Point; // add, insert, paste, duplicate: written only where most nodes have a position
  name?: string; // rename: the id. extract: the subgraph's. start: the label to add. fix: its title
  old?: string; // start: the label to take away
  port?: string[]; // rename: a key of the configuration and a port that its schema declares, to rename in place of the node
  text?: string; // paste: a board's text
  settings?: Setting[]; // set
  places?: Placement[]; // move
}

/** Kind is what an Operation does. */
export type Kind = "add" | "insert" | "connect" | "rewire" | "remove" | "paste" | "duplicate" | "set" | "start" | "move" | "extract" | "rename" | "fix";

/** Setting is a value within a node. */
export interface Setting {
  path: string[]; // the keys that lead to it, from "configuration" or "metadata" on
  json?: string; // absent to remove it
}

/** Placement is where a node or a comment is to be. */
export interface Placement {
  node?: string; // an id
  comment?: number; // an index of `metadata.comments`, in place of a node
  at: Point;
}

/** GraphEdited says that the edit was made. */
export interface GraphEdited {
  added: string[]; // the ids of the new nodes
}

/** NodeTypesParams asks for all node types, or for those that fit a wire. */
export interface NodeTypesParams extends GraphParams {
  wire?: Wire; // its loose end has no id
}

/** NodeType is something that can be added to a graph. */
export interface NodeType {
  type: string;
  board?: string; // the file that such a node invokes
  source: "component" | "kit" | "subgraph" | "board";
  title?: string;
  doc: string; // Markdown
  port?: string; // the one that the loose wire would join
}

/** CopyParams names nodes by their ids. */
export interface CopyParams extends GraphParams {
  nodes: string[];
}

/** InputRequest is a form to fill in. */
export interface InputRequest extends At {
  run: number;
  title: string;
  description?: string;
  fields: Field[];
  wired?: Part[]; // the values that were wired into the input; show them, since the answer may approve them
  problem?: string; // what was wrong with the last answer
  repeated?: boolean; // this run has asked for these fields before
}

/** At names the node that an event or a request is about. */
export interface At {
  node?: string; // its id
  nodeTitle?: string; // its title, if a local file gives it one
  path?: string[]; // node ids from the top board down to it
  pointer?: string; // the node in the file of `location`; equal to a GraphNode's
  location?: Location; // its id in the text that runs; absent in a remote board, and its caller's in a computed one
}

/** Field is one question of a form. */
export interface Field {
  name: string; // the key in `texts`
  title: string;
  description?: string;
  kind: "text" | "multiline" | "llm" | "number" | "boolean" | "choice" | "json";
  choices?: string[]; // for "choice" and "boolean"
  required: boolean;
  password?: boolean; // hide it as it is typed, and keep it nowhere
  message?: boolean; // it takes a chat's next message, so Enter should not send the form while all such are empty
  text: string; // the pre-fill: the last answer, else the default, else the first example
  problem?: string; // what was wrong with this field
}

/** Part is a piece of a port's value, ready to show. */
export interface Part {
  port: string;
  title: string; // the port's title or name, with the speaker where the value is a conversation
  kind: PartKind;
  text: string; // a string, a model's text, or any other value as indented JSON
  mimeType?: string; // an image's
  data?: string; // an image, in base64
  markdown?: boolean; // the text is meant to be read as Markdown
  turn?: number; // in a model's content, the turn that holds the part, from 1
  speaker?: string; // that turn's role
  earlier?: boolean; // the run has shown that turn before
}

/** PartKind tells how a part is shown. */
export type PartKind = "text" | "json" | "image";

/** InputAnswer holds what was typed, by field name. */
export interface InputAnswer {
  texts: Record<string, string>;
}

/** SecretRequest asks for a secret. */
export interface SecretRequest extends At {
  run: number;
  name: string;
  inEnvironment: boolean; // the server's environment has a variable of that name
  rejected?: boolean; // a service rejected the value that was last given
  message: string; // the question, for the user
}

/** SecretAnswer grants a secret, by its value or from the server's environment. */
export interface SecretAnswer {
  value?: string;
  fromEnvironment?: boolean;
  remember?: boolean;
}

/** HostRequest asks for a grant to a host. */
export interface HostRequest extends At {
  run: number;
  host: string;
  trust?: boolean; // the question is whether its boards may share a run with secrets, not whether it may be reached
  message: string; // the question, for the user
}

/** HostAnswer grants or refuses what a HostRequest asks for. */
export interface HostAnswer {
  allow: boolean;
  remember?: boolean;
}

/** Recall names a board. */
export interface Recall {
  uri: DocumentUri;
}

/** Recalled is what a client keeps. */
export interface Recalled {
  answers: LastAnswer[];
  secrets: string[]; // the values of the secrets that it has granted; they are masked from the run's start, and still asked for
}

/** LastAnswer is what was last typed into a field. */
export interface LastAnswer {
  key: string; // opaque
  text: string;
}

/** Remember holds a board's last answers. None is a password or holds a secret. */
export interface Remember {
  uri: DocumentUri;
  answers: LastAnswer[];
}

/** Argument is the one argument of a command. */
export interface Argument {
  uri: DocumentUri;
  start?: string; // a label
  graph?: string; // a pointer
  inputs?: unknown[]; // the answers; even an empty list means that the run never asks
  detach?: boolean; // without `inputs`, the reply is null, as soon as the run has started
  run?: number; // the run to stop or to go on with, or the one that made `visit`
  visit?: number; // the visit to make again
  resend?: boolean; // in going on, send the request that the run refused, though it may be done twice
}

/** Reply is how a run ended. */
export interface Reply {
  reason: "done" | "stalled" | "waiting" | "error" | "cancelled" | "step-limit" | "timeout";
  outputs: Output[];
  message?: string;
  reused?: number; // how many replies of the earlier run it used in going on
}

/** Output is one output of a Reply. */
export interface Output {
  node: string;
  values: unknown;
}

/** Trust says whether boards may be run. */
export interface Trust {
  trusted: boolean;
}

/** RunStarted announces a run. */
export interface RunStarted {
  run: number; // unique while the server lives
  uri: DocumentUri;
  mode: "run" | "invoke";
  start: string;
  graph: string;
  title: string; // such as `Run chat.bgl.json`
  again: Command; // execute this to run again
  goesOnWith?: number; // the earlier run, whose `goOn` and `resend` are now void
}

/** RunEvents is a batch of what a run did. */
export interface RunEvents {
  run: number;
  events: Event[]; // in the order in which they happened
  dropped?: Dropped;
}

/** Event is something that a run did. The comments say which kinds have each field. */
export interface Event extends At {
  event: "visit" | "wait" | "pause" | "input" | "output" | "log" | "delta" | "end";
  visit?: number; // visit: its number in the run, from 1
  callers?: At[]; // pause, where the debugger has stopped the run: the rest of the path, innermost first
  values?: unknown; // input, output: the raw values
  parts?: Part[]; // input, output: how to show them
  level?: "log" | "info" | "warn" | "error" | "debug"; // log
  text?: string; // log; wait: what the node waits for, such as `a reply from example.com`, or "" when the wait is over; delta: more of a model's answer
  reset?: boolean; // delta: the latest answer is withdrawn
  last?: boolean; // delta: that answer grows no more, so further text begins another
  reason?: "done" | "stalled" | "waiting" | "error" | "cancelled" | "step-limit" | "timeout"; // end
  summary?: string; // end: a sentence for the user, the cause included
  message?: string; // end: the cause of an "error", for which `At` is the node that failed
  open?: Command; // end: opens the script or module that failed, at the line
  steps?: Step[]; // end: from the top board down to an "error", or from each stall back to its cause
  stalled?: Stalled[]; // end
  rejected?: string[]; // end: the names of the secrets that a service rejected
  saveable?: boolean; // end: `bgl.saveTest` can make a case of the run
  case?: TestResult; // end: the verdict, where a test's case was debugged
  goOn?: Command; // end: goes on with a run that failed or was stopped
  resend?: Command; // end: does so too, and sends what the run refused: a request that may be done twice; never make it a default
}

/** Step is one line of an explanation. */
export interface Step {
  text: string;
  indent: number;
  links: Link[]; // in the order of the text; the last is the node to look at next
}

/** Link is a node that a Step names. */
export interface Link extends At {
  text: string; // how the step's text spells it
}

/** Stalled is a node that never got all its ports. */
export interface Stalled extends At {
  waitingFor: string[];
}

/** TestResult is how one case went. */
export interface TestResult {
  uri: DocumentUri;
  name: string;
  seconds: number;
  failures: TestFailure[]; // empty if it passed
}

/** TestFailure is one thing that is wrong, at its place in a test file. */
export interface TestFailure {
  location: Location;
  message: string;
  expected?: string; // the outputs as JSON text, where they differ
  actual?: string;
}

/** Dropped counts the events left out since the last batch. */
export interface Dropped {
  visits?: number;
  outputs?: number;
  logs?: number;
}

/** StringParams names a place in a string: by `position`, or by `pointer` and `line`. */
export interface StringParams {
  uri: DocumentUri;
  position?: Position; // in the board
  pointer?: string; // the string's JSON pointer
  line?: number; // in the string's own text, from one
}

/** StringDocument is a file that stands for a string of a board. */
export interface StringDocument {
  uri: DocumentUri;
  board: DocumentUri;
  position: Position; // where the cursor goes
}

/** AwaitString names the document that was saved. */
export interface AwaitString {
  uri: DocumentUri;
}

/** TestSelection names cases to run. */
export interface TestSelection {
  uri: DocumentUri; // a test file, or a board for the test files that name it
  cases?: string[]; // names; without it, all
  detach?: boolean; // the reply to `bgl.test` does not wait for the cases
}

/** SaveTest names a run. */
export interface SaveTest {
  run: number;
  name?: string; // of the case; without it, the case is named after its first answer
}

/** ListTests says which files to list. */
export interface ListTests {
  uri?: DocumentUri; // a test file; without it, all
}

/** TestFile lists the cases of a file. */
export interface TestFile {
  uri: DocumentUri;
  cases: TestCase[];
}

/** TestCase is a case with its place. */
export interface TestCase {
  name: string;
  range: Range;
}

/** RunTests says what to run. */
export interface RunTests {
  files?: TestSelection[]; // without it, all in the workspace
  update?: boolean; // rewrites the expected outputs that differ, in files that are saved
  coverage?: boolean; // asks for the report's `coverage`
  id?: number; // the client's number for this request
}

/** TestReport is how cases went. */
export interface TestReport {
  summary: string;
  results: TestResult[];
  problems: TestFailure[]; // what kept the cases of a file from running, or its outputs from being written
  coverage: FileCoverage[];
}

/** FileCoverage has the counts of a board's file. */
export interface FileCoverage {
  uri: DocumentUri;
  nodes: NodeCoverage[];
}

/** NodeCoverage tells how often a node was visited. */
export interface NodeCoverage {
  range: Range; // of its id
  visits: number;
  wires: WireCoverage[]; // those that leave it
}

/** WireCoverage tells how often a wire carried a value. */
export interface WireCoverage {
  name: string;
  range: Range;
  carried: number;
}

/** CaseEnded is one result of a request that is still going on. */
export interface CaseEnded {
  id: number;
  result: TestResult;
}

/** VisitParams names a visit, by its number or as the last one of a node. */
export interface VisitParams {
  run: number;
  visit?: number;
  node?: NodeParams;
}

/** NodeParams names a node in the current text. */
export interface NodeParams {
  uri: DocumentUri;
  graph: string; // a pointer
  id: string;
}

/** VisitDetails is a visit, and those near it. */
export interface VisitDetails {
  visit?: Visit; // absent if there is none, or it is not kept
  caller?: Visit; // this and those below have no sections
  others: Visit[]; // the 200 nearest visits of the same node, with this one
  within: Visit[]; // the first 200 visits of the boards that it ran
  note?: string; // what is left out, and why
}

/** Visit is one visit of a node. Secrets are masked in all of it. */
export interface Visit extends At {
  number: number;
  item?: number; // its index in the innermost map or reduce
  time?: string; // such as `1.2 ms`; absent until it has ended
  failed?: boolean;
  preview: string; // its results on one line, or else its inputs
  sections?: Section[];
  again?: Command; // runs the node again; absent if it cannot run by itself
}

/** Section is some values of a Visit. */
export interface Section {
  name: "inputs" | "results" | "facts" | "requests"; // facts are a component's own, such as a model's `usage` of tokens
  json: string; // an object, laid out in lines
  abridged?: boolean;
}

/** TraceParams names a run. */
export interface TraceParams {
  run: number;
}

/** Trace is the end of a run's visits. */
export interface Trace {
  visits: Visit[]; // in the order in which they began
  note?: string; // what is left out, and why
}
