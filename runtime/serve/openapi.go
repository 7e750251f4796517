package serve

import (
	"cmp"

	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// sharedParts is the part of the OpenAPI description that is the same for all boards.
const sharedParts = `{
  "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
  "responses": {
    "Failure": {
      "description": "The request was refused, or the run failed.",
      "content": {"application/json": {"schema": {"type": "object", "required": ["$error"], "properties": {"$error": {"type": "string"}}}}}
    },
    "Events": {
      "description": "Server-sent events, each [type, data]: output, delta, error, end, or input with the token for $next as a third item.",
      "content": {"text/event-stream": {"schema": {"type": "string"}}}
    },
    "Description": {
      "description": "What an invoke takes and gives.",
      "content": {"application/json": {"schema": {"type": "object", "properties": {
        "title": {"type": "string"}, "description": {"type": "string"}, "labels": {"type": "array", "items": {"type": "string"}},
        "inputSchema": {"type": "object"}, "outputSchema": {"type": "object"}
      }}}}
    }
  },
  "requestBodies": {
    "Turn": {"content": {"application/json": {"schema": {
      "type": "object", "description": "The other members answer the question.", "additionalProperties": true,
      "properties": {
        "$start": {"type": "string", "description": "The label at which a new run starts."},
        "$next": {"type": "string", "description": "The token of the question that is answered."},
        "$stream": {"type": "boolean", "description": "Adds the pieces of a model's answer."},
        "$diagnostics": {"type": "boolean", "description": "Adds the end event."}
      }
    }}}},
    "Label": {"content": {"application/json": {"schema": {"type": "object", "properties": {"$start": {"type": "string"}}}}}}
  }
}`

// openAPI returns the OpenAPI 3.1 description of the boards.
func (s *Server) openAPI() string {
	components, _ := jsontree.Decode(sharedParts)
	paths := value.NewObject(3 * len(s.boards))
	for _, b := range s.boards {
		var inputs, outputs []value.Value
		for _, e := range b.entrances {
			inputs, outputs = append(inputs, e.invokeBody()), append(outputs, e.outputSchema)
		}
		add := func(endpoint mode, body, success *value.Object) {
			paths.Set(b.URLPath()+"/"+string(endpoint), value.ObjectOf("post", value.ObjectOf(
				"operationId", string(endpoint)+"_"+b.entrances[0].toolName, "summary", b.title, "description", b.about,
				"requestBody", body, "responses", value.ObjectOf("200", success, "default", shared("responses/Failure")))))
		}
		add(invoking, value.ObjectOf("content", jsonOfAny(inputs)), value.ObjectOf("description", "The first output.", "content", jsonOfAny(outputs)))
		add(running, shared("requestBodies/Turn"), shared("responses/Events"))
		add(describing, shared("requestBodies/Label"), shared("responses/Description"))
	}
	return value.JSON(value.ObjectOf(
		"openapi", "3.1.0", "info", value.ObjectOf("title", "Boards", "version", cmp.Or(s.options.Version, "unknown")),
		"security", []value.Value{value.ObjectOf("key", []value.Value{})}, "paths", paths, "components", components))
}

// invokeBody is the input schema, with the $start that leads to it.
func (e *entrance) invokeBody() *value.Object {
	body := e.inputSchema.Clone()
	if body.Has("definitions") || body.Has("$defs") { // Its references would otherwise start at the top of the description.
		body.Set("$id", "urn:bgl:"+e.toolName)
	}
	if e.label == schema.DefaultLabel {
		return body
	}
	start := value.ObjectOf("$start", value.ObjectOf("type", "string", "const", e.label))
	required := append([]value.Value{"$start"}, body.List("required")...)
	return body.Overlay(value.ObjectOf("properties", start.Overlay(body.Object("properties")), "required", required))
}

func shared(name string) *value.Object { return value.ObjectOf("$ref", "#/components/"+name) }

func jsonOfAny(schemas []value.Value) *value.Object {
	joined := schemas[0]
	if len(schemas) > 1 {
		joined = value.ObjectOf("anyOf", schemas)
	}
	return value.ObjectOf("application/json", value.ObjectOf("schema", joined))
}
