package models

import (
	"bgltools/runtime/component"
	"bgltools/schema/shape"
)

// traffic shows what a model's text holds, where a recorded answer was JSON.
var traffic = &component.Traffic{Gives: func(_ component.Site, _ string, body *shape.Shape) *shape.Shape {
	reply := body.Parsed()
	for _, text := range []*shape.Shape{
		reply.Member("candidates").Items().Member("content").Member("parts").Items().Member("text"), // Gemini
		reply.Member("choices").Items().Member("message").Member("content"),                         // Chat Completions
		reply.Member("content").Items().Member("text"),                                              // Messages
	} {
		if text.Parsed() != nil {
			return component.Giving("text", text)
		}
	}
	return nil
}}
