package jsonkit

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// maxElementDepth keeps the result, at two levels for each element, within the depth of JSON that can be read back.
const maxElementDepth = jsontree.MaxDepth/2 - 2

func xmlToJSON() *component.Definition {
	return &component.Definition{
		Name: "xmlToJson",
		Doc: "Converts XML to JSON. An element becomes an object: its children are arrays under their names, with `$` for `:`, " +
			"its runs of text are the array `$t`, and its attributes are strings.",
		Ports: component.Ports{
			Inputs:  []component.Port{textPort("xml", "A well-formed document.")},
			Outputs: []component.Port{{Name: "json", Type: component.Array, Doc: "`[\"$doc\", {name: element}]`, with the name of the root element."}},
		},
		Gives: xmlGives,
		Run: func(ctx context.Context, _ component.Call, inputs *value.Object) (*value.Object, error) {
			text, err := requiredText(inputs, "xml")
			if err != nil {
				return nil, err
			}
			root, err := convertXML(ctx, strings.TrimPrefix(text, "\uFEFF"))
			return value.ObjectOf("json", []value.Value{"$doc", root}), err
		},
	}
}

// element is one whose end tag has not been read yet.
type element struct {
	xml.StartElement
	children *value.Object
	text     []byte // since the last child
}

type xmlConverter struct {
	open []*element
	root *value.Object
}

func convertXML(ctx context.Context, text string) (*value.Object, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is decoded already, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var c xmlConverter
	for ctx.Err() == nil {
		start := decoder.InputOffset()
		token, err := decoder.RawToken()
		switch {
		case err == nil:
			err = c.take(token, text[start:decoder.InputOffset()])
		case !errors.Is(err, io.EOF):
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				err = errors.New(syntax.Msg)
			}
		case len(c.open) > 0:
			err = fmt.Errorf("<%s> is not closed", qualified(c.open[len(c.open)-1].Name))
		case c.root == nil:
			err = errors.New("there is no element")
		default:
			return c.root, nil
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return nil, fmt.Errorf("line %d of the XML: %w", line, err)
		}
	}
	return nil, context.Cause(ctx)
}

func (c *xmlConverter) take(token xml.Token, written string) error {
	switch token := token.(type) {
	case xml.StartElement:
		if c.root != nil {
			return errors.New("there is a second root element")
		}
		if len(c.open) == maxElementDepth {
			return fmt.Errorf("elements are nested deeper than the limit of %d levels", maxElementDepth)
		}
		c.open = append(c.open, &element{StartElement: normalized(token, written), children: value.NewObject(0)})
	case xml.EndElement:
		return c.close(token.Name)
	case xml.CharData:
		if len(c.open) > 0 {
			inner := c.open[len(c.open)-1]
			inner.text = append(inner.text, token...)
		} else if strings.Trim(written, " \t\r\n") != "" {
			return errors.New("there is text outside the root element")
		}
	case xml.ProcInst:
		if len(c.open) > 0 {
			c.open[len(c.open)-1].adopt("$c", "")
		}
	}
	return nil
}

// normalized turns the line breaks and tabs that are written in attributes into spaces, as XML asks and the decoder does not.
func normalized(tag xml.StartElement, written string) xml.StartElement {
	if !slices.ContainsFunc(tag.Attr, func(a xml.Attr) bool { return strings.ContainsAny(a.Value, "\t\n") }) {
		return tag
	}
	spaced := strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ").Replace(written)
	token, _ := xml.NewDecoder(strings.NewReader(spaced)).RawToken() // It has been read once already.
	return token.(xml.StartElement)
}

func (c *xmlConverter) close(name xml.Name) error {
	if len(c.open) == 0 {
		return fmt.Errorf("</%s> closes nothing", qualified(name))
	}
	closed := c.open[len(c.open)-1]
	if closed.Name != name {
		return fmt.Errorf("<%s> is closed by </%s>", qualified(closed.Name), qualified(name))
	}
	closed.endText()
	attributes := value.NewObject(len(closed.Attr))
	for _, attribute := range closed.Attr {
		key := qualified(attribute.Name)
		if attributes.Has(key) {
			return fmt.Errorf("<%s> has the attribute %s twice", qualified(name), key)
		}
		attributes.Set(key, attribute.Value)
	}
	key, converted := strings.ReplaceAll(qualified(name), ":", "$"), closed.children.Overlay(attributes)
	if c.open = c.open[:len(c.open)-1]; len(c.open) > 0 {
		c.open[len(c.open)-1].adopt(key, converted)
	} else {
		c.root = value.ObjectOf(key, converted)
	}
	return nil
}

func (e *element) adopt(key string, child value.Value) {
	e.endText()
	e.children.Set(key, append(e.children.List(key), child))
}

func (e *element) endText() {
	if text := string(e.text); text != "" {
		e.text = nil
		e.adopt("$t", text)
	}
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}
