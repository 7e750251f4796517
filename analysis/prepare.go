package analysis

import (
	"bgltools/runtime/standard"
	"bgltools/schema"
)

// Prepare builds the tables that the first check would, so that an idle core can do it ahead of time. No check needs it.
func Prepare() {
	standard.Registry()
	schema.Parse("", `{"nodes": [], "edges": []}`).Validate()
	Rules()
}
