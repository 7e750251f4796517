package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// toolbox holds an agent's boards, by the names that the model knows.
type toolbox struct {
	call  component.Call
	names []string
	tools []tool
}

type tool struct {
	board      component.Board
	parameters *value.Object
}

func runAgent(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	tools := &toolbox{call: call}
	functions, err := tools.load(ctx, inputs.Get("tools"))
	if err != nil {
		return nil, err
	}
	conversation, maxRounds := conversationOf(inputs), countIn(inputs, "maxRounds", defaultRounds)
	// A resumed run may need no asker. unheard holds the turns that it has yet to be given.
	var s *asker
	var unheard []turn
	for round := 1.0; ; round++ {
		said, keep := shortcut(ctx, call, inputs.Overlay(value.ObjectOf("tools", functions, "context", conversation)))
		if said.turn == nil {
			if s == nil {
				if s, err = newAsker(call, inputs); err != nil {
					return nil, err
				}
			}
			s.functions, s.turns, unheard = functions, append(s.turns, unheard...), nil
			if said, err = s.ask(ctx); err != nil {
				return nil, err
			}
			keep(said)
		}
		spoken := turn{role: modelRole, parts: said.turn.List("parts")}
		calls := callsIn(spoken)
		if calls == nil {
			return said.results(conversation), nil
		}
		if round >= maxRounds { // These calls are not made, since the model would never learn what they did.
			return nil, fmt.Errorf(`the model still calls tools after %s, the limit of "maxRounds"`, words.Count(int(round), "answer"))
		}
		responses, err := tools.answer(ctx, calls)
		if err != nil {
			return nil, err
		}
		conversation = append(conversation, said.turn, responses.content())
		unheard = append(unheard, spoken, responses)
	}
}

// load returns the declarations of the boards in the port "tools".
func (t *toolbox) load(ctx context.Context, given value.Value) (functions []value.Value, err error) {
	references, isList := given.([]value.Value)
	if !isList && !value.Empty(given) {
		return nil, errors.New(`the port "tools" needs a list of boards, and holds ` + value.JSON(given))
	}
	for i, reference := range references {
		board, err := t.call.Load(ctx, reference)
		if err != nil {
			return nil, fmt.Errorf("tool %d: %w", i+1, err)
		}
		parameters, err := t.call.ToolParameters(ctx, board)
		if err != nil {
			return nil, fmt.Errorf("tool %d: %w", i+1, err)
		}
		base := toolName(board.Graph)
		name := base
		for n := 2; slices.Contains(t.names, name); n++ {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		t.names = append(t.names, name)
		t.tools = append(t.tools, tool{board, parameters})
		description := cmp.Or(board.Graph.Source.Get("description").Str(), board.Graph.Source.Get("title").Str(), name)
		functions = append(functions, value.ObjectOf("name", name, "description", description, "parametersJsonSchema", forModel(parameters)))
	}
	return functions, nil
}

// forModel rids a schema of what boards write for forms, and a service may refuse.
func forModel(given value.Value) value.Value {
	if asObject(given) == nil {
		return given
	}
	declared := mapSubschemas(asObject(given).Without("behavior", "format", "examples", "default", "title"), forModel)
	if title := asObject(given).Text("title"); title != "" && !declared.Has("description") {
		declared.Set("description", title)
	}
	if asObject(given).Lists("behavior", "llm-content") && declared.Text("type") == "object" && !declared.Has("properties") {
		return declared.Overlay(turnSchema)
	}
	if declared.List("required") == nil {
		return declared.Without("required")
	}
	return declared
}

// turnSchema spells out what "llm-content" means, which a model cannot know.
var turnSchema = value.ObjectOf("required", []value.Value{"parts"}, "properties", value.ObjectOf(
	"role", value.ObjectOf("type", "string", "enum", []value.Value{userRole}),
	"parts", value.ObjectOf("type", "array", "items", value.ObjectOf("type", "object", "properties", value.ObjectOf("text", value.ObjectOf("type", "string")))),
))

var notInName = regexp.MustCompile(`[^\w-]+`)

// toolName returns a name that every provider takes, with room for a number after it.
func toolName(board *schema.Graph) string {
	const longest = 60
	file, _, _ := strings.Cut(path.Base(filepath.ToSlash(board.Doc.Location)), ".")
	if board.Doc.Derived {
		file = ""
	}
	for _, source := range []string{board.Source.Get("title").Str(), strings.TrimPrefix(board.Name, schema.ModulePrefix), file} {
		name := strings.Trim(notInName.ReplaceAllString(source, "_"), "_-")
		if name != "" && name[0] <= '9' { // Gemini's names cannot begin with a digit.
			name = "_" + name
		}
		if name != "" {
			return name[:min(len(name), longest)]
		}
	}
	return "tool"
}

// answer makes the calls in order, and returns the turn that tells the model what they gave. The error is one that ends the run.
func (t *toolbox) answer(ctx context.Context, calls []*value.Object) (turn, error) {
	var responses, files []value.Value
	for _, call := range calls {
		outputs, err := t.use(ctx, call.Text("name"), call.Object("args"))
		if _, fatal := errors.AsType[*component.Fatal](err); fatal || ctx.Err() != nil {
			return turn{}, cmp.Or(err, ctx.Err())
		}
		content := value.ObjectOf("output", liftFiles(outputs, &files))
		if err != nil {
			content = value.ObjectOf("error", err.Error())
		}
		responses = append(responses, responseTo(call, content))
	}
	return turn{role: userRole, parts: append(responses, files...)}, nil
}

func (t *toolbox) use(ctx context.Context, name string, arguments *value.Object) (value.Value, error) {
	i := slices.Index(t.names, name)
	if i < 0 {
		return nil, fmt.Errorf("there is no tool %q; the tools are: %s", name, strings.Join(t.names, ", "))
	}
	outputs, err := t.call.CallTool(ctx, t.tools[i].board, t.tools[i].parameters, arguments)
	if err != nil {
		return nil, err
	}
	return t.call.Store().Inflate(outputs)
}

// liftFiles moves the inline parts in a tool's outputs to files. Within a response, a model would read an image's base64 as text.
func liftFiles(v value.Value, files *[]value.Value) value.Value {
	object, _ := v.(*value.Object)
	if inline := object.Object("inlineData"); inline != nil {
		*files = append(*files, value.ObjectOf("inlineData", inline))
		return fmt.Sprintf("(attached file %d)", len(*files))
	}
	return value.MapParts(v, func(part value.Value) value.Value { return liftFiles(part, files) })
}
