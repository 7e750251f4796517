package shape

import "sync"

// Content returns the shape of one turn of a conversation, which a schema names by the behavior "llm-content".
func Content() *Shape { return content() }

// usualContent is for that behavior. Boards also put it on lists of turns and on single parts, so it proves nothing.
var usualContent = sync.OnceValue(func() *Shape { return Sample(content(), `the usual form of "llm-content"`) })

var content = sync.OnceValue(func() *Shape {
	text := Of(String)
	object := func(fields ...Field) *Shape {
		for i := range fields {
			fields[i].Optional = true
		}
		return ObjectOf(Declared, fields...)
	}
	part := object(
		Field{Name: "text", Shape: text},
		Field{Name: "inlineData", Shape: object(Field{Name: "mimeType", Shape: text}, Field{Name: "data", Shape: text})},
		Field{Name: "storedData", Shape: object(Field{Name: "mimeType", Shape: text}, Field{Name: "handle", Shape: text})},
		Field{Name: "fileData", Shape: object(Field{Name: "mimeType", Shape: text}, Field{Name: "fileUri", Shape: text})},
		Field{Name: "functionCall", Shape: object(Field{Name: "name", Shape: text}, Field{Name: "args"})},
		Field{Name: "functionResponse", Shape: object(Field{Name: "name", Shape: text}, Field{Name: "response"})},
	)
	return object(Field{Name: "role", Shape: text}, Field{Name: "parts", Shape: ArrayOf(part)})
})
