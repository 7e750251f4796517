package debuggee

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/google/go-dap"

	"bgltools/runtime/debugger"
	"bgltools/runtime/prompt"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// pageSize is the most parts that a client gets at once, unless it asks for a range itself.
const pageSize = 1_000

// container is a masked object or list that the client can unfold, or a page of one.
type container struct {
	// get is called anew for each request, since an input may have been set meanwhile.
	get func() value.Value
	// start and count give the page. A count of 0 means the whole.
	start, count int
	// path leads to it from the node's ports. It is nil for anything else.
	path []string
	// frame is set within the inputs.
	frame *debugger.Frame
}

// handles numbers the containers of a stop. No number is used twice, so a late request gets an error.
type handles struct {
	retired int
	live    []container
}

func (h *handles) add(c container) int {
	h.live = append(h.live, c)
	return h.retired + len(h.live)
}

func (h *handles) find(reference int) (container, error) {
	if index := reference - h.retired - 1; 0 <= index && index < len(h.live) {
		return h.live[index], nil
	}
	return container{}, errors.New("this value belongs to no present stop")
}

func (h *handles) clear() { *h = handles{retired: h.retired + len(h.live)} }

func (d *Debuggee) scopes(arguments *dap.ScopesArguments) (any, error) {
	frame, err := d.frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	scope := func(name string, get func() *value.Object, c container) dap.Scope {
		c.get = func() value.Value { return get() }
		return dap.Scope{Name: name, VariablesReference: d.handles.add(c)}
	}
	return dap.ScopesResponseBody{Scopes: []dap.Scope{
		scope("Inputs", frame.Inputs, container{path: []string{}, frame: frame}),
		scope("Configuration", frame.Configuration, container{}),
		scope("Waiting", frame.Waiting, container{}),
		scope("Results", frame.Results, container{}),
	}}, nil
}

func (d *Debuggee) variables(arguments *dap.VariablesArguments) (any, error) {
	c, err := d.handles.find(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	whole, listed := c.get(), []dap.Variable{}
	if _, isList := whole.([]value.Value); arguments.Filter == "named" && isList || arguments.Filter == "indexed" && !isList {
		return dap.VariablesResponseBody{Variables: listed}, nil
	}
	first, last := window(partCount(whole), c.start, c.count)
	from, to := window(last-first, arguments.Start, arguments.Count)
	if from, to = first+from, first+to; to-from > pageSize && arguments.Count <= 0 {
		return dap.VariablesResponseBody{Variables: d.pages(c, from, to)}, nil
	}
	for i := from; i < to; i++ {
		key, v := partAt(whole, i)
		listed = append(listed, d.variable(key, v, c.part(key, v)))
	}
	return dap.VariablesResponseBody{Variables: listed}, nil
}

func (d *Debuggee) pages(c container, from, to int) (pages []dap.Variable) {
	size := pageSize
	for to-from > size*pageSize {
		size *= pageSize
	}
	for c.start = from; c.start < to; c.start += size {
		c.count = min(size, to-c.start)
		pages = append(pages, dap.Variable{Name: fmt.Sprintf("[%d..%d]", c.start, c.start+c.count-1), VariablesReference: d.handles.add(c)})
	}
	return pages
}

// part returns the container for one of c's parts, whose value is v.
func (c container) part(key string, v value.Value) container {
	part := container{get: func() value.Value { return v }, frame: c.frame}
	if c.path != nil {
		part.path = append(slices.Clip(c.path), key)
		part.get = func() value.Value { return partNamed(c.get(), key) }
	}
	return part
}

func (d *Debuggee) variable(key string, v value.Value, c container) dap.Variable {
	shown := dap.Variable{Name: shownName(key), Value: shownJSON(v, longestValue), Type: value.TypeName(v), EvaluateName: expressionFor(c.path)}
	if c.frame == nil || !c.frame.Editable {
		shown.PresentationHint = &dap.VariablePresentationHint{Attributes: []string{"readOnly"}}
	}
	if partCount(v) > 0 {
		shown.VariablesReference = d.handles.add(c)
	}
	if items, isList := v.([]value.Value); isList {
		shown.IndexedVariables = len(items)
	}
	return shown
}

func (d *Debuggee) setVariable(arguments *dap.SetVariableArguments) (any, error) {
	c, err := d.handles.find(arguments.VariablesReference)
	if err != nil {
		return nil, err
	}
	if c.frame == nil {
		return nil, errors.New("only what is under Inputs can be changed")
	}
	key := keyShownAs(c.get(), arguments.Name)
	v, err := jsontree.Decode(arguments.Value)
	if err != nil {
		return nil, fmt.Errorf("a value is written as JSON, with text in double quotes: %w", err)
	}
	if err := prompt.CheckNumbers(arguments.Value); err != nil {
		return nil, err
	}
	v, err = c.frame.SetInput(append(slices.Clip(c.path), key), v)
	if err != nil {
		return nil, err
	}
	shown := d.variable(key, v, c.part(key, v))
	return dap.SetVariableResponseBody{Value: shown.Value, Type: shown.Type, VariablesReference: shown.VariablesReference, IndexedVariables: shown.IndexedVariables}, nil
}

func (d *Debuggee) evaluate(arguments *dap.EvaluateArguments) (any, error) {
	frame, err := d.frame(arguments.FrameId)
	if err != nil {
		return nil, err
	}
	evaluate := frame.Evaluator()
	return later(func() (any, error) {
		result, err := evaluate(d.life, arguments.Expression)
		if err != nil {
			return nil, err
		}
		if result.NotJSON != "" {
			return dap.EvaluateResponseBody{Result: shownName(result.NotJSON)}, nil
		}
		v := result.Value
		d.mu.Lock()
		defer d.mu.Unlock()
		shown := d.variable("", v, container{get: func() value.Value { return v }})
		if arguments.Context == "clipboard" {
			shown.Value = shownJSON(v, longestCopy)
		}
		return dap.EvaluateResponseBody{Result: shown.Value, Type: shown.Type, VariablesReference: shown.VariablesReference, IndexedVariables: shown.IndexedVariables}, nil
	}), nil
}

func partCount(v value.Value) int {
	if object, isObject := v.(*value.Object); isObject {
		return object.Len()
	}
	items, _ := v.([]value.Value)
	return len(items)
}

func partAt(whole value.Value, index int) (key string, v value.Value) {
	if object, isObject := whole.(*value.Object); isObject {
		member := object.Members()[index]
		return member.Key, member.Value
	}
	return strconv.Itoa(index), whole.([]value.Value)[index]
}

func partNamed(whole value.Value, key string) (v value.Value) {
	if object, isObject := whole.(*value.Object); isObject {
		return object.Get(key)
	}
	if index, err := strconv.Atoi(key); err == nil && 0 <= index && index < partCount(whole) {
		_, v = partAt(whole, index)
	}
	return v
}

func shownName(key string) string { return printable.Line(printable.Cut(key, longestName)) }

func keyShownAs(whole value.Value, name string) string {
	object, _ := whole.(*value.Object)
	for key := range object.All() {
		if shownName(key) == name {
			return key
		}
	}
	return name
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	listIndex  = regexp.MustCompile(`^(0|[1-9]\d{0,9})$`)
)

// expressionFor returns JavaScript for a part of the ports, which editors use to copy or watch it.
func expressionFor(path []string) (expression string) {
	for i, key := range path {
		switch {
		case i == 0 && identifier.MatchString(key):
			expression = key
		case i == 0:
			expression = "arguments[0][" + value.JSON(key) + "]"
		case identifier.MatchString(key):
			expression += "." + key
		case listIndex.MatchString(key):
			expression += "[" + key + "]"
		default:
			expression += "[" + value.JSON(key) + "]"
		}
	}
	return expression
}
